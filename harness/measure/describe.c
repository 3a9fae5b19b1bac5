#include "measure/describe.h"

#include <stdlib.h>
#include <string.h>

json_t *foreign_text(const char *text)
{
    if (!text)
        return json_null();
    json_t *valid = json_string(text);
    char *copy = valid ? NULL : strdup(text);
    if (!copy)
        return valid;
    for (char *at = copy; *at; at++)
        if (*at & 0x80)
            *at = '?';
    valid = json_string(copy);
    free(copy);
    return valid;
}

static json_t *describe_range(const pb_option *option)
{
    const char *words = option->words ? option->words : "";
    const char *joint = *words ? ", or " : "";
    switch (option->type) {
    case PB_OPTION_INTEGER:
    case PB_OPTION_REAL:
        return json_sprintf("%.16g to %.16g%s%s", option->min, option->max, joint, words);
    case PB_OPTION_DURATION:
        return json_sprintf("a duration%s%s", joint, words);
    case PB_OPTION_CHOICE:
        return foreign_text(words);
    case PB_OPTION_TEXT:
        break;
    }
    return json_string("text");
}

json_t *describe_options(const pb_option *table)
{
    json_t *rows = json_array();
    for (const pb_option *option = table; option && option->name; option++)
        json_array_append_new(rows, json_pack("{so so so? so}", "name", foreign_text(option->name),
                                              "default", foreign_text(option->initial), "range",
                                              describe_range(option), "help",
                                              foreign_text(option->help)));
    return rows;
}

json_t *describe_settings(const pb_option *table, const pb_value *values)
{
    size_t size = pb_options_format(table, values, true, NULL, 0) + 1;
    char *text = calloc(size, 1);
    if (text)
        pb_options_format(table, values, true, text, size);
    json_t *settings = foreign_text(text);
    free(text);
    return settings;
}

static const char *origin(bool native) { return native ? "native" : "generic"; }

static json_t *describe_operations(const pb_backend *backend)
{
    return json_pack("{ss ss ss ss}", "wait_idle", origin(backend->wait_idle), "join",
                     origin(backend->join), "for", origin(backend->parallel_for), "enter",
                     origin(backend->enter));
}

json_t *describe_backend(const pb_backend *backend, const char *options, unsigned workers)
{
    pb_value values[PB_MAX_OPTIONS];
    pb_promises promises = {backend->lacks, backend->traits};
    if (pb_options_parse(backend->options, options, values) != PB_OK ||
        (workers > 0 && pb_backend_promises(backend, options, workers, &promises) != PB_OK))
        return json_pack("{so}", "error", foreign_text(pb_last_error()));
    return json_pack("{so so so so so so sb si si}", "name", foreign_text(backend->name), "summary",
                     foreign_text(backend->summary), "version",
                     foreign_text(backend->version ? backend->version() : NULL), "options",
                     describe_options(backend->options), "settings",
                     describe_settings(backend->options, values), "operations",
                     describe_operations(backend), "promises_vary", backend->resolve != NULL,
                     "lacks", (int)promises.lacks, "traits", (int)promises.traits);
}
