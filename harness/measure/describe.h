/* Backends and option tables as JSON. Free of GLib: a child describes each plug-in. */
#ifndef HARNESS_MEASURE_DESCRIBE_H
#define HARNESS_MEASURE_DESCRIBE_H

#include <poolbench/backend.h>

#include <jansson.h>

/* {name, summary, version, options, settings, operations, promises_vary, lacks, traits}, or
 * {error} for bad options. With 0 workers the promises are the descriptor's own. */
json_t *describe_backend(const pb_backend *backend, const char *options, unsigned workers);

/* [{name, default, range, help}] */
json_t *describe_options(const pb_option *table);

/* The string of all values, in their one spelling. */
json_t *describe_settings(const pb_option *table, const pb_value *values);

/* json_string for text from a plug-in: where it is not UTF-8, each byte past ASCII becomes '?'. */
json_t *foreign_text(const char *text);

#endif
