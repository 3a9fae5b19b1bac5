#include "suite/metric.h"

#include "support/arguments.h"
#include "workload.h"

#include <math.h>
#include <string.h>

static chart_unit unit_of_name(const char *name)
{
    if (g_regex_match_simple("(^|_)ns($|_per_)", name, 0, 0))
        return CHART_NANOSECONDS;
    if (g_regex_match_simple("(^|_)bytes($|_per_)", name, 0, 0))
        return CHART_BYTES;
    return g_str_has_suffix(name, "_share") ? CHART_SHARE : CHART_NUMBER;
}

static void add_name(GHashTable *names, const char *name, chart_unit unit)
{
    g_hash_table_insert(names, g_strdup(name), GUINT_TO_POINTER(unit));
}

GHashTable *metric_names_new(void)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_name(names, "workers", CHART_NUMBER);
    add_name(names, "cores", CHART_NUMBER);
    return names;
}

gboolean metric_names_add(GHashTable *names, const char *workload_item, GError **error)
{
    const char *options;
    const workload *kind = workload_find(workload_item, &options);
    if (!kind) /* fails as well, and names the nearest */
        return choose_workload(workload_item, error) != NULL;
    g_auto(GStrv) measures = sample_measure_names(kind->metrics, kind->histograms);
    for (char **name = measures; *name; name++)
        add_name(names, *name, unit_of_name(*name));
    for (const pb_option *option = kind->options; option && option->name; option++)
        if (option->type != PB_OPTION_CHOICE && option->type != PB_OPTION_TEXT)
            add_name(names, option->name,
                     option->type == PB_OPTION_DURATION ? CHART_NANOSECONDS : CHART_NUMBER);
    return TRUE;
}

void metric_free(metric *self)
{
    g_free(self->label);
    g_strfreev(self->times);
    g_strfreev(self->over);
    g_free(self);
}

/* The unit goes, since values are shown with whichever prefix suits them. */
static char *label_of_formula(const char *formula)
{
    g_autofree char *lower = g_ascii_strdown(formula, -1);
    g_autoptr(GRegex) unit = g_regex_new("_(ns|share)\\b", 0, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(unit, lower, -1, 0, "", 0, NULL);
    GString *label = g_string_new(bare);
    g_string_replace(label, "ns_per_", "time_per_", 0);
    g_string_replace(label, "_", " ", 0);
    return g_string_free(label, FALSE);
}

static gboolean fail_unknown_name(const char *name, GHashTable *names, GError **error)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (GList *all = g_list_sort(g_hash_table_get_keys(names), (GCompareFunc)strcmp); all;
         all = g_list_delete_link(all, all))
        g_ptr_array_add(sorted, all->data);
    g_ptr_array_add(sorted, NULL);
    return fail_unknown(error, "metric", name, (const char *const *)sorted->pdata);
}

static gboolean read_terms(metric *self, const char *formula, GHashTable *names, GError **error)
{
    g_autoptr(GStrvBuilder) times = g_strv_builder_new();
    g_autoptr(GStrvBuilder) over = g_strv_builder_new();
    g_autofree char *lower = g_ascii_strdown(formula, -1);
    /* Terms at the even places, and operators between them. */
    g_auto(GStrv) tokens = g_regex_split_simple("([*/])", lower, 0, 0);
    unsigned count = g_strv_length(tokens);
    if (count % 2 == 0)
        return fail(error, EXIT_BAD_INPUT, "a name or a number is missing in '%s'", formula);
    for (unsigned i = 0; i < count; i += 2) {
        const char *term = g_strstrip(tokens[i]);
        bool divides = i > 0 && tokens[i - 1][0] == '/';
        char *end;
        double number = g_ascii_strtod(term, &end);
        void *unit;
        if (number > 0 && isfinite(number) && !*end) {
            self->factor *= divides ? 1 / number : number;
        } else if (g_hash_table_lookup_extended(names, term, NULL, &unit)) {
            g_strv_builder_add(divides ? over : times, term);
            if (i == 0)
                self->unit = (chart_unit)GPOINTER_TO_UINT(unit);
        } else {
            return fail_unknown_name(term, names, error);
        }
    }
    self->times = g_strv_builder_end(times);
    self->over = g_strv_builder_end(over);
    return TRUE;
}

metric *metric_parse(const char *label, const char *formula, GHashTable *names, GError **error)
{
    metric *self = g_new0(metric, 1);
    self->label = label ? g_strdup(label) : label_of_formula(formula);
    self->factor = 1;
    if (!read_terms(self, formula, names, error))
        g_clear_pointer(&self, metric_free);
    return self;
}

static const char *only_name(const metric *self)
{
    return g_strv_length(self->times) == 1 && !self->over[0] ? self->times[0] : NULL;
}

bool metric_is(const metric *self, const char *name)
{
    return g_strcmp0(only_name(self), name) == 0;
}

double planned_value(const cell *measured, const char *name)
{
    if (g_str_equal(name, "workers"))
        return measured->workers;
    if (g_str_equal(name, "cores"))
        return MIN(measured->workers, measured->machine->usable_cpus);
    const char *rest;
    const workload *kind = workload_find(measured->workload->name, &rest);
    pb_value values[PB_MAX_OPTIONS];
    for (size_t i = 0; kind && kind->options && kind->options[i].name; i++)
        if (g_str_equal(kind->options[i].name, name) &&
            pb_options_parse(kind->options, measured->workload->settings, values) == PB_OK)
            return values[i].real;
    return NAN;
}

/* `taken` may be NULL, and then only planned names have a value. */
static double product(char **names, const cell *measured, const sample *taken)
{
    double result = 1;
    for (; *names; names++) {
        double planned = planned_value(measured, *names);
        result *= isnan(planned) && taken ? sample_value(taken, *names) : planned;
    }
    return result;
}

double metric_value(const metric *self, const cell *measured, const sample *taken)
{
    return self->factor * product(self->times, measured, taken) /
           product(self->over, measured, taken);
}

bool metric_is_planned(const metric *self, const cell *measured)
{
    return isfinite(metric_value(self, measured, NULL));
}

GArray *metric_values(const metric *self, const cell *measured)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (unsigned i = 0; i < measured->samples->len; i++) {
        double value = metric_value(self, measured, measured->samples->pdata[i]);
        if (isfinite(value))
            g_array_append_val(values, value);
    }
    return values;
}

estimate metric_estimate(const metric *self, const cell *measured)
{
    if (metric_is_planned(self, measured)) {
        double exact = metric_value(self, measured, NULL);
        return (estimate){exact, exact, exact, 1};
    }
    if (only_name(self)) /* which takes a percentile over all samples together */
        return estimate_times(cell_estimate(measured, only_name(self)), self->factor);
    g_autoptr(GArray) values = metric_values(self, measured);
    return stats_median_interval((double *)(void *)values->data, values->len, STATS_CONFIDENCE);
}

estimate estimate_times(estimate of, double factor)
{
    return (estimate){of.value * factor, of.low * factor, of.high * factor, of.coverage};
}

gboolean unit_parse(chart_unit unit, const char *text, double *value, GError **error)
{
    bool is_percentage = unit == CHART_SHARE && g_str_has_suffix(text, "%");
    g_autofree char *number = g_strchomp(g_strndup(text, strlen(text) - is_percentage));
    pb_option kind = {.name = "the value", .type = PB_OPTION_REAL, .min = -1e18, .max = 1e18};
    if (unit == CHART_NANOSECONDS)
        kind = (pb_option){.name = kind.name, .type = PB_OPTION_DURATION, .max = kind.max};
    pb_value parsed;
    if (pb_option_parse(&kind, number, strlen(number), &parsed) != PB_OK)
        return fail(error, EXIT_BAD_INPUT, "%s", pb_last_error());
    *value = is_percentage ? parsed.real / 100 : parsed.real;
    return TRUE;
}

short_text unit_format(chart_unit unit, double value)
{
    switch (unit) {
    case CHART_NANOSECONDS:
        return format_duration(value);
    case CHART_BYTES:
        return format_bytes(value);
    case CHART_SHARE:
        return format_percent(value);
    default:
        return format_count(value);
    }
}
