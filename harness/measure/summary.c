#include "measure/summary.h"

#include "measure/percentiles.h"
#include "support/format.h"
#include "support/table.h"
#include "support/terminal.h"

#include <math.h>

/* The columns that only some workloads have. */
typedef struct extras {
    char *latency; /* the name of the first histogram of times, or NULL */
    bool refusals;
} extras;

enum { MEDIAN = 0, NINETY_NINTH = 2 }; /* for name_statistic */

static extras extras_of(const GPtrArray *cells)
{
    extras wanted = {0};
    for (unsigned i = 0; i < cells->len; i++) {
        g_auto(GStrv) names = cell_histogram_names(cells->pdata[i]);
        if (!wanted.latency && names[0] && g_str_has_suffix(names[0], "_ns"))
            wanted.latency = g_strdup(names[0]);
        wanted.refusals |= cell_estimate(cells->pdata[i], "rejected").value > 0;
    }
    return wanted;
}

static void add_columns(table *rows, const extras *wanted)
{
    table_column(rows, "pool", COLUMN_TEXT);
    table_column(rows, "workers", COLUMN_NUMBER);
    table_column(rows, "rank", COLUMN_NUMBER);
    table_column(rows, "tasks/s", COLUMN_NUMBER);
    if (wanted->latency) {
        table_column(rows, "p50", COLUMN_NUMBER | COLUMN_OPTIONAL);
        table_column(rows, "p99", COLUMN_NUMBER | COLUMN_OPTIONAL);
    }
    if (wanted->refusals)
        table_column(rows, "refused", COLUMN_NUMBER | COLUMN_OPTIONAL);
    static const char *const titles[] = {"interval", "of best", "time",
                                         "CPU/task", "cores",   "memory"};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        table_column(rows, titles[i], COLUMN_NUMBER | COLUMN_OPTIONAL);
}

static void add_duration(table *rows, const cell *shown, const char *name)
{
    table_cell(rows, "%s", format_duration(cell_estimate(shown, name).value).text);
}

static void add_score(table *rows, const cell *shown, const extras *wanted)
{
    table_cell(rows, "%u%s", shown->rank, shown->tied ? "=" : " ");
    table_cell(rows, "%s", format_count(shown->throughput.value).text);
    if (wanted->latency) {
        add_duration(rows, shown, name_statistic(wanted->latency, MEDIAN).text);
        add_duration(rows, shown, name_statistic(wanted->latency, NINETY_NINTH).text);
    }
    if (wanted->refusals)
        table_cell(rows, "%s", format_count(cell_estimate(shown, "rejected").value).text);
    if (shown->samples->len > 1)
        table_cell(rows, "%s-%s", format_count(shown->throughput.low).text,
                   format_count(shown->throughput.high).text);
    else
        table_cell(rows, "-");
    table_cell(rows, "%s", format_percent(shown->ratio_to_best).text);
    add_duration(rows, shown, "wall_ns");
    add_duration(rows, shown, "cpu_ns_per_task");
    table_cell(rows, "%.2f", cell_estimate(shown, "cpu_cores").value);
    table_cell(rows, "%s", format_bytes(1024 * cell_estimate(shown, "peak_rss_kib").value).text);
}

static void add_row(table *rows, const cell *shown, const extras *wanted)
{
    table_cell(rows, "%s", shown->pool->label);
    table_cell(rows, "%u%s", shown->workers, cell_oversubscribed(shown) ? "*" : " ");
    if (shown->status == CELL_OK) {
        add_score(rows, shown, wanted);
        return;
    }
    table_cell(rows, "%s", "");
    table_cell(rows, "%s", cell_status_name(shown->status));
    table_end_row(rows);
}

static int by_workers_then_speed(const void *a, const void *b)
{
    unsigned left = (*(cell *const *)a)->workers, right = (*(cell *const *)b)->workers;
    return left != right ? (left > right) - (left < right) : cell_compare_fastest_first(a, b);
}

static void print_heading(const GPtrArray *cells, const extras *wanted)
{
    const choice *workload = ((const cell *)cells->pdata[0])->workload;
    const char *shown = *workload->options ? workload->options : workload->settings;
    g_autoptr(GString) heading = g_string_new(workload->name);
    if (*shown)
        g_string_append_printf(heading, ":%s", shown);
    if (wanted->latency)
        g_string_append_printf(heading, "  (p50 and p99 of %.*s)",
                               (int)(strlen(wanted->latency) - strlen("_ns")), wanted->latency);
    g_print("\n");
    print_wrapped(0, "%s", heading->str);
}

static void print_workload(GPtrArray *cells)
{
    g_ptr_array_sort(cells, by_workers_then_speed);
    extras wanted = extras_of(cells);
    g_autoptr(table) rows = table_new();
    add_columns(rows, &wanted);
    for (unsigned i = 0; i < cells->len; i++)
        add_row(rows, cells->pdata[i], &wanted);
    print_heading(cells, &wanted);
    table_print(rows);
    g_free(wanted.latency);
}

static void print_legend(const results *run)
{
    bool tied = false, oversubscribed = false;
    double coverage = INFINITY;
    for (unsigned i = 0; i < run->cells->len; i++) {
        const cell *shown = run->cells->pdata[i];
        tied |= shown->tied;
        oversubscribed |= cell_oversubscribed(shown);
        if (shown->rank > 0)
            coverage = fmin(coverage, shown->throughput.coverage);
    }
    g_print("\n");
    if (coverage >= STATS_CONFIDENCE && isfinite(coverage))
        print_wrapped(0, "Medians, with 95%% confidence intervals.");
    else if (coverage == 0)
        print_wrapped(0, "One sample gives no interval, and tells no pools apart; 6 do.");
    else if (isfinite(coverage))
        print_wrapped(0, "Medians. A 95%% interval takes 6 samples; these have %s confidence.",
                      format_percent(coverage).text);
    if (tied)
        print_wrapped(0, "= pools of one rank cannot be told apart.");
    if (oversubscribed)
        print_wrapped(0, "* oversubscribed: more workers than usable CPUs.");
}

/* What a pool cannot do seldom depends on the workers, so it is said once for each workload. */
static char *reason_line(const cell *shown)
{
    g_autofree char *name =
        shown->status == CELL_UNSUPPORTED
            ? g_strdup_printf("%s/%s", shown->pool->label, shown->workload->name)
            : cell_name(shown);
    return g_strdup_printf("%s %s: %s", cell_status_name(shown->status), name, shown->reason);
}

static void print_reasons(const results *run)
{
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool too_slow = false;
    for (unsigned i = 0; i < run->cells->len; i++) {
        const cell *shown = run->cells->pdata[i];
        if (cell_is_open(shown))
            continue;
        char *line = reason_line(shown);
        if (g_hash_table_add(said, line))
            print_wrapped(0, "%s", line);
        too_slow |= shown->status == CELL_TOO_SLOW;
    }
    if (too_slow)
        print_wrapped(0, "--limit SECONDS gives each sample longer.");
}

void summary_print(const results *run)
{
    g_autoptr(GPtrArray) workloads = results_by_workload(run);
    for (unsigned i = 0; i < workloads->len; i++)
        print_workload(workloads->pdata[i]);
    print_legend(run);
    print_reasons(run);
}
