/* The parts of the page. Each adds its findings and its section. */
#ifndef HARNESS_REPORT_SECTIONS_H
#define HARNESS_REPORT_SECTIONS_H

#include "report/page.h"
#include "support/files.h"

#include <math.h>

/* From compare.json. */
void present_comparison(page *out, const json_t *comparison);

/* Stored files may lack any field, so these never fail: "" and NaN stand for what is absent. */
static inline const char *text_field(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline double number_field(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

#endif
