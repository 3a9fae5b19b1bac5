/* The charts of a plain run: an overview, and a set for each workload. */
#include "report/findings.h"
#include "report/sections.h"

#include <string.h>

#define HEAT_MAP_COLUMNS 10
#define MOST_HEAT_MAPS 4 /* worker counts; beyond that, only the featured ones */

static const chart_axis throughput_axis = {"tasks a second", CHART_NUMBER};
static const chart_axis cpu_axis = {"CPU time a task, all threads together", CHART_NANOSECONDS};

/* The least coverage, since a few samples cannot reach the usual one. */
static char *interval_text(const contest *among)
{
    double coverage = STATS_CONFIDENCE;
    for (guint i = 0; i < among->scored; i++)
        coverage = fmin(coverage, ((cell *)among->cells->pdata[i])->throughput.coverage);
    if (coverage == 0)
        return g_strdup("One sample gives no interval.");
    return g_strdup_printf("Medians, with %.0f%% intervals.", floor(100 * coverage + 1e-9));
}

/* `spec` names what is shown. The workload is added here, and `method` ends the subtitle. */
static chart *start_chart(page *out, const contest *among, chart_spec spec, const char *method)
{
    g_autofree char *workers = workers_text(among);
    g_autofree char *name = g_strconcat(spec.name, "-", among->workload->label, NULL);
    g_autofree char *title = g_strconcat(spec.title, " on ", among->workload->label, NULL);
    g_autofree char *subtitle = spec.subtitle
                                    ? g_strdup_printf("%s. %s %s", workers, spec.subtitle, method)
                                    : g_strdup(method);
    chart *started = chart_new(&(chart_spec){spec.kind, name, title, subtitle, spec.x, spec.value});
    page_chart(out, started);
    return started;
}

static chart *start_medians(page *out, const contest *among, chart_spec spec)
{
    g_autofree char *intervals = interval_text(among);
    return start_chart(out, among, spec, intervals);
}

static void add_throughput(page *out, const contest *among)
{
    chart *bars = start_medians(out, among,
                                (chart_spec){CHART_BARS, "throughput", "Throughput",
                                             "Higher is better.", .value = throughput_axis});
    for (guint i = 0; i < among->cells->len; i++) {
        const cell *next = among->cells->pdata[i];
        chart_point point = cell_point(next, "tasks_per_second");
        g_autofree char *tie = cell_ties(next) ? g_strdup_printf("tie #%u", next->rank) : NULL;
        point.note = tie;
        chart_add(bars, &point);
    }
}

static void add_cpu_cost(page *out, const contest *among)
{
    chart *bars = start_medians(
        out, among,
        (chart_spec){CHART_BARS, "cpu-cost", "CPU cost", "Lower is better.", .value = cpu_axis});
    chart *scatter =
        start_medians(out, among,
                      (chart_spec){CHART_SCATTER, "trade-off", "Throughput against CPU cost",
                                   "Top left is best.", cpu_axis, throughput_axis});
    for (guint i = 0; i < among->cells->len; i++) {
        chart_point cost = cell_point(among->cells->pdata[i], "cpu_ns_per_task");
        chart_point speed = cell_point(among->cells->pdata[i], "tasks_per_second");
        speed.x = cost.value;
        chart_add(bars, &cost);
        chart_add(scatter, &speed);
    }
}

static void add_scaling(page *out, const workload_contests *group)
{
    const contest *first = group->contests->pdata[0];
    const contest *last = group->contests->pdata[group->contests->len - 1];
    chart_axis workers = {"workers", CHART_NUMBER,
                          last->workers > 16 * first->workers ? CHART_LOG : CHART_LINEAR};
    chart *lines = start_medians(out, group->featured,
                                 (chart_spec){CHART_LINES, "scaling", "Throughput against workers",
                                              NULL, workers, throughput_axis});
    for (guint i = 0; i < group->contests->len; i++) {
        const contest *among = group->contests->pdata[i];
        for (guint j = 0; j < among->planned->len; j++) {
            chart_point point = cell_point(among->planned->pdata[j], "tasks_per_second");
            point.x = among->workers;
            chart_add(lines, &point);
        }
    }
    const cell *best = contest_leader(first);
    if (best) {
        g_autofree char *label =
            g_strdup_printf("ideal: %s on %u worker%s, scaled", best->pool->label, first->workers,
                            plural(first->workers));
        chart_add_guide(lines, CHART_SLOPE, best->throughput.value / first->workers, label);
    }
    if (last->oversubscribed) {
        unsigned cpus = ((cell *)last->cells->pdata[0])->machine->usable_cpus;
        g_autofree char *label =
            g_strdup_printf("oversubscribed: past the %u CPU%s", cpus, plural(cpus));
        chart_add_guide(lines, CHART_BEYOND_X, cpus, label);
    }
}

static void add_percentiles(page *out, const contest *among, const char *histogram_name)
{
    static const char *const statistics[][2] = {
        {"p50", "p50"}, {"p90", "p90"}, {"p99", "p99"}, {"p999", "p99.9"}, {"max", "max"}};
    if (!g_str_has_suffix(histogram_name, "_ns"))
        return;
    g_autofree char *stem = g_strndup(histogram_name, strlen(histogram_name) - strlen("_ns"));
    g_autofree char *words = g_strdelimit(g_strdup(stem), "_", ' ');
    g_autofree char *title = g_strconcat("Percentiles of ", words, NULL);
    chart *lines = start_chart(out, among,
                               (chart_spec){CHART_LINES,
                                            stem,
                                            title,
                                            "Lower is better.",
                                            {"percentile", CHART_NUMBER, CHART_LINEAR},
                                            {words, CHART_NANOSECONDS, CHART_LOG}},
                               "Over all samples together; whiskers show how they differ.");
    for (guint i = 0; i < among->cells->len; i++) {
        for (guint j = 0; j < G_N_ELEMENTS(statistics); j++) {
            g_autofree char *measure = g_strdup_printf("%s_%s_ns", stem, statistics[j][0]);
            chart_point point = cell_point(among->planned->pdata[i], measure);
            point.x = j + 1;
            point.x_label = statistics[j][1];
            chart_add(lines, &point);
        }
    }
}

static void present_workload(page *out, const workload_contests *group)
{
    const contest *among = group->featured;
    g_autofree char *workers = workers_text(among), *finding = describe_contest(among);
    g_autofree char *topic = g_strdup_printf("%s, %s", group->workload->label, workers);
    page_finding(out, TONE_PLAIN, topic, "%s", finding);

    page_section(out, group->workload->label);
    g_autofree char *settings = g_strdelimit(g_strdup(group->workload->settings), ":", ' ');
    page_html(out, "<p class=\"settings\">%s</p>\n", settings);
    add_throughput(out, among);
    add_cpu_cost(out, among);
    if (group->contests->len > 1)
        add_scaling(out, group);
    g_auto(GStrv) histograms = cell_histogram_names(among->cells->pdata[0]);
    for (char **name = histograms; name && *name; name++)
        add_percentiles(out, among, *name);
}

static void add_column(chart *heat_map, const contest *among)
{
    for (guint i = 0; i < among->planned->len; i++) {
        const cell *next = among->planned->pdata[i];
        chart_add(heat_map,
                  &(chart_point){
                      next->pool->label, among->workload->label, .value = next->ratio_to_best,
                      .note = cell_ties(next) && next->rank == 1 ? "tie" : NULL,
                      .failure = next->status == CELL_OK ? NULL : cell_status_name(next->status)});
    }
}

/* Of contests with one worker count. */
static void add_heat_maps(page *out, contest *const *contests, guint count)
{
    g_autofree char *workers = workers_text(contests[0]);
    g_autofree char *title = g_strjoin(", ", "Ratio to the best", workers, NULL);
    g_autofree char *name = g_strjoin("-", "heat-map", workers, NULL);
    chart *heat_map = NULL;
    for (guint i = 0; i < count; i++) {
        if (i % HEAT_MAP_COLUMNS == 0) {
            heat_map = chart_new(&(chart_spec){
                CHART_HEAT_MAP, name, title,
                "A tie is a cell that the samples cannot tell from the best.",
                .value = {"median tasks a second, as a share of the best in the column",
                          CHART_SHARE}});
            page_chart(out, heat_map);
        }
        add_column(heat_map, contests[i]);
    }
}

static int by_most_workers(const void *a, const void *b)
{
    const contest *left = *(contest *const *)a, *right = *(contest *const *)b;
    if (left->oversubscribed != right->oversubscribed)
        return left->oversubscribed - right->oversubscribed;
    return (left->workers < right->workers) - (left->workers > right->workers);
}

/* Or the charts would seem to contradict the findings. */
static void explain_baseline(page *out, const GPtrArray *contests)
{
    for (guint i = 0; i < contests->len; i++) {
        const contest *among = contests->pdata[i];
        const cell *fastest = among->cells->pdata[0];
        if (among->scored > 0 && fastest != contest_leader(among)) {
            page_html(out,
                      "<p class=\"muted\">%s is the serial baseline: it runs each task in the "
                      "caller, with no threads. The charts and the table rank it with the pools, "
                      "and the findings set it apart.</p>\n",
                      fastest->pool->label);
            return;
        }
    }
}

static void present_overview(page *out, const GPtrArray *survey, guint shown)
{
    g_autoptr(GPtrArray) contests = g_ptr_array_new();
    for (guint i = 0; i < shown; i++) {
        const workload_contests *group = survey->pdata[i];
        for (guint j = 0; j < group->contests->len; j++)
            if (group->contests->len <= MOST_HEAT_MAPS ||
                group->contests->pdata[j] == group->featured)
                g_ptr_array_add(contests, group->contests->pdata[j]);
    }
    g_ptr_array_sort(contests, by_most_workers);
    page_section(out, "Overview");
    explain_baseline(out, contests);
    for (guint from = 0, to = 0; from < contests->len; from = to) {
        while (to < contests->len && !by_most_workers(&contests->pdata[from], &contests->pdata[to]))
            to++;
        add_heat_maps(out, (contest **)contests->pdata + from, to - from);
    }
}

void present_workloads(page *out, const GPtrArray *survey, unsigned most)
{
    g_autofree char *winners = describe_winners(survey);
    if (winners)
        page_finding(out, TONE_GOOD, "Overall", "%s", winners);
    guint shown = MIN(survey->len, most);
    present_overview(out, survey, shown);
    for (guint i = 0; i < shown; i++)
        present_workload(out, survey->pdata[i]);
}
