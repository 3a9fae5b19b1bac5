#include "workload.h"

#include "kit/memory.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define WORKLOAD(name) extern const workload name##_workload;
#include "table.inc"
#undef WORKLOAD

static const workload *const table[] = {
#define WORKLOAD(name) &name##_workload,
#include "table.inc" // NOLINT(readability-duplicate-include)
};

const workload *workload_at(size_t index)
{
    return index < sizeof table / sizeof *table ? table[index] : NULL;
}

const workload *workload_find(const char *text, const char **options)
{
    size_t length = strcspn(text, ":");
    *options = text + length + (text[length] == ':');
    const workload *kind;
    for (size_t i = 0; (kind = workload_at(i)); i++)
        if (strlen(kind->name) == length && strncasecmp(kind->name, text, length) == 0)
            break;
    return kind;
}

const char *workload_resolve(const workload *kind, const char *text, pb_value *values,
                             workload_demands *demands)
{
    *demands = (workload_demands){.needs = kind->needs};
    if (pb_options_parse(kind->options, text, values) != PB_OK)
        return pb_last_error();
    const char *refusal = kind->resolve ? kind->resolve(values, demands) : NULL;
    if (refusal)
        return refusal;

    const double mib = 1024 * 1024, limit = memory_limit();
    if (demands->bytes <= limit)
        return NULL;
    static _Thread_local char cause[128];
    snprintf(cause, sizeof cause, "too large for memory: it may take %.0f MiB, and there are %.0f",
             demands->bytes / mib, limit / mib);
    return cause;
}
