#include "measure/sample.h"

#include "measure/percentiles.h"

#include <inttypes.h>
#include <math.h>

/* Far above any real time, and far below where sums and ratios overflow. */
#define LONGEST_NS 1e18

sample *sample_new(cell_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sample *taken = g_new(sample, 1);
    *taken = (sample){.status = status, .reason = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    return taken;
}

void sample_free(sample *taken)
{
    g_free(taken->reason);
    json_decref(taken->metrics);
    json_decref(taken->histograms);
    g_clear_pointer(&taken->events, g_array_unref);
    g_free(taken);
}

typedef struct measures {
    struct {
        const char *name;
        double value;
    } all[10];
} measures;

static measures measures_of(const sample *taken)
{
    double tasks = (double)taken->tasks;
    return (measures){{
        {"tasks_per_second", tasks * 1e9 / taken->wall_ns},
        {"ns_per_task", taken->wall_ns / tasks},
        {"cpu_ns_per_task", taken->cpu_ns / tasks},
        {"cpu_cores", taken->cpu_ns / taken->wall_ns},
        {"wall_ns", taken->wall_ns},
        {"cpu_ns", taken->cpu_ns},
        {"tasks", tasks},
        {"rejected", (double)taken->rejected},
        {"peak_rss_kib", taken->peak_rss_kib},
        {"busy_threads", taken->busy_threads},
    }};
}

char **sample_measure_names(const char *const *metrics, const char *const *histograms)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    measures common = measures_of(&(sample){0});
    for (size_t i = 0; i < G_N_ELEMENTS(common.all); i++)
        g_strv_builder_add(names, common.all[i].name);
    for (; metrics && *metrics; metrics++)
        g_strv_builder_add(names, *metrics);
    for (; histograms && *histograms; histograms++)
        for (unsigned statistic = 0; statistic < STATISTIC_COUNT; statistic++)
            g_strv_builder_add(names, name_statistic(*histograms, statistic).text);
    return g_strv_builder_end(names);
}

double sample_value(const sample *taken, const char *name)
{
    measures common = measures_of(taken);
    for (size_t i = 0; i < G_N_ELEMENTS(common.all); i++)
        if (g_str_equal(name, common.all[i].name))
            return isfinite(common.all[i].value) ? common.all[i].value : NAN;
    const json_t *metric = json_object_get(taken->metrics, name);
    return json_is_number(metric) ? json_number_value(metric) : NAN;
}

bool sample_add_histogram(const sample *taken, const char *name, histogram *total)
{
    const json_t *stored = json_object_get(taken->histograms, name);
    return stored && histogram_add_json(total, stored);
}

static json_t *events_to_json(const GArray *events)
{
    json_t *rows = json_array();
    for (unsigned i = 0; i < events->len; i++) {
        const span *event = &g_array_index(events, span, i);
        json_array_append_new(rows,
                              json_pack("[s i I I]", event->name, (int)event->lane,
                                        (json_int_t)event->start_ns, (json_int_t)event->end_ns));
    }
    return rows;
}

json_t *sample_to_json(const sample *taken)
{
    const char *status = cell_status_name(taken->status);
    if (taken->status != CELL_OK)
        return json_pack("{ss so}", "status", status, "reason", json_text(taken->reason));
    json_t *stored =
        json_pack("{ss sI sf sf sI so sI sf si sO* sO*}", "status", status, "iterations",
                  (json_int_t)taken->iterations, "real_time", taken->wall_ns, "cpu_time",
                  taken->cpu_ns, "tasks", (json_int_t)taken->tasks, "result",
                  json_sprintf("%" PRIu64, taken->result), "rejected", (json_int_t)taken->rejected,
                  "peak_rss_kib", taken->peak_rss_kib, "busy_threads", (int)taken->busy_threads,
                  "metrics", taken->metrics, "histograms", taken->histograms);
    if (taken->events)
        json_object_update_new(stored,
                               json_pack("{so sI}", "events", events_to_json(taken->events),
                                         "events_left_out", (json_int_t)taken->events_left_out));
    return stored;
}

static bool read_events(sample *taken, const json_t *rows)
{
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row) {
        const char *name;
        int lane;
        json_int_t start, end;
        if (json_unpack(row, "[s i I I]", &name, &lane, &start, &end) != 0 || lane < 0)
            return false;
        if (!taken->events)
            taken->events = g_array_new(FALSE, FALSE, sizeof(span));
        span event = {g_intern_string(name), (unsigned)lane, start, end};
        g_array_append_val(taken->events, event);
    }
    return true;
}

static bool histograms_are_sound(json_t *histograms)
{
    const char *name;
    json_t *stored;
    json_object_foreach (histograms, name, stored)
        if (!histogram_add_json(NULL, stored))
            return false;
    return true;
}

static json_t *keep_unless_empty(json_t *object)
{
    return json_object_size(object) > 0 ? json_incref(object) : NULL;
}

static bool is_time(double ns) { return ns >= 0 && ns <= LONGEST_NS; }

static bool read_measures(sample *taken, const json_t *stored)
{
    json_int_t iterations = 0, tasks, rejected, left_out = 0;
    const char *result;
    int busy_threads;
    json_t *metrics = NULL, *histograms = NULL, *events = NULL;
    if (json_unpack((json_t *)stored, "{s?I s?F s?F sI ss sI s?F si s?o s?o s?o s?I}", "iterations",
                    &iterations, "real_time", &taken->wall_ns, "cpu_time", &taken->cpu_ns, "tasks",
                    &tasks, "result", &result, "rejected", &rejected, "peak_rss_kib",
                    &taken->peak_rss_kib, "busy_threads", &busy_threads, "metrics", &metrics,
                    "histograms", &histograms, "events", &events, "events_left_out",
                    &left_out) != 0)
        return false;
    taken->iterations = (uint64_t)iterations;
    taken->tasks = (uint64_t)tasks;
    taken->rejected = (uint64_t)rejected;
    taken->busy_threads = (unsigned)busy_threads;
    taken->events_left_out = (uint64_t)left_out;
    taken->metrics = keep_unless_empty(metrics);
    taken->histograms = keep_unless_empty(histograms);
    return (iterations | tasks | rejected | left_out | busy_threads) >= 0 &&
           is_time(taken->wall_ns) && is_time(taken->cpu_ns) &&
           g_ascii_string_to_unsigned(result, 10, 0, G_MAXUINT64, &taken->result, NULL) &&
           histograms_are_sound(histograms) && read_events(taken, events);
}

sample *sample_from_json(const json_t *stored)
{
    g_autoptr(sample) taken = g_new0(sample, 1);
    if (!cell_status_parse(text_member(stored, "status"), &taken->status))
        return NULL;
    if (taken->status != CELL_OK)
        taken->reason = g_strdup(text_member(stored, "reason"));
    else if (!read_measures(taken, stored))
        return NULL;
    return g_steal_pointer(&taken);
}
