/* The table of all cells, and the list of those that failed. */
#include "report/findings.h"
#include "report/sections.h"

#define MOST_FAILURES_OPEN 20

static tone status_tone(cell_status status)
{
    if (cell_status_is_finding(status))
        return TONE_BAD;
    return status == CELL_OK ? TONE_PLAIN : TONE_WARNING;
}

static bool has_latency(const GPtrArray *runs)
{
    for (guint i = 0; i < runs->len; i++) {
        const GPtrArray *cells = ((const results *)runs->pdata[i])->cells;
        for (guint j = 0; j < cells->len; j++) {
            const cell *next = cells->pdata[j];
            const sample *first = next->samples->len > 0 ? next->samples->pdata[0] : NULL;
            if (first && json_object_get(first->histograms, "latency_ns"))
                return true;
        }
    }
    return false;
}

static void add_cell(page *out, const cell *shown, bool latency)
{
    bool ranked = shown->status == CELL_OK && shown->tied == cell_ties(shown);
    g_autoptr(GString) status = g_string_new(cell_status_name(shown->status));
    if (cell_oversubscribed(shown))
        g_string_append(status, ", oversubscribed");
    g_autofree char *rank = g_strdup_printf("%s%u", shown->tied ? "tie #" : "", shown->rank);
    page_text_cell(out, TONE_PLAIN, shown->pool->label);
    page_text_cell(out, TONE_PLAIN, shown->workload->label);
    page_number_cell(out, shown->workers, CHART_NUMBER);
    page_text_cell(out, status_tone(shown->status), status->str);
    page_sorted_cell(out, ranked ? (double)shown->rank : NAN, ranked ? rank : "–");
    page_number_cell(out, shown->throughput.value, CHART_NUMBER);
    page_number_cell(out, shown->samples->len > 1 ? shown->throughput.low : NAN, CHART_NUMBER);
    page_number_cell(out, shown->samples->len > 1 ? shown->throughput.high : NAN, CHART_NUMBER);
    page_number_cell(out, shown->ratio_to_best, CHART_SHARE);
    page_number_cell(out, cell_estimate(shown, "cpu_ns_per_task").value, CHART_NANOSECONDS);
    page_number_cell(out, 1024 * cell_estimate(shown, "peak_rss_kib").value, CHART_BYTES);
    page_number_cell(out, shown->samples->len, CHART_NUMBER);
    if (latency) {
        page_number_cell(out, cell_estimate(shown, "latency_p50_ns").value, CHART_NANOSECONDS);
        page_number_cell(out, cell_estimate(shown, "latency_p99_ns").value, CHART_NANOSECONDS);
    }
}

void present_table(page *out, const GPtrArray *runs)
{
    bool latency = has_latency(runs), several = runs->len > 1;
    const char *const headings[] = {"#Run",         "Pool",
                                    "Workload",     "#Workers",
                                    "Status",       "#Rank",
                                    "#Tasks/s",     "#Low",
                                    "#High",        "#Of the best",
                                    "#CPU a task",  "#Peak memory",
                                    "#Samples",     latency ? "#Latency p50" : NULL,
                                    "#Latency p99", NULL};
    page_section(out, "All cells");
    page_html(out,
              "<p class=\"muted\">Medians%s. Low and high bound the throughput's interval. Ranks "
              "are within a workload and worker count, and cells that cannot be told apart "
              "tie. Select a heading to sort.</p>\n",
              latency ? ", but latencies are over all samples together" : "");
    page_table_begin(out, "cells", headings + !several);
    for (guint i = runs->len; i-- > 0;) {
        const GPtrArray *cells = ((const results *)runs->pdata[i])->cells;
        for (guint j = 0; j < cells->len; j++) {
            page_row(out);
            if (several)
                page_number_cell(out, i + 1, CHART_NUMBER);
            add_cell(out, cells->pdata[j], latency);
        }
    }
    page_table_end(out);
}

static const struct {
    cell_status status;
    const char *happened;
} failures[] = {{CELL_WRONG, "gave a wrong result"},
                {CELL_CRASHED, "crashed"},
                {CELL_TIMEOUT, "stopped finishing tasks"},
                {CELL_FAILED, "could not be run"},
                {CELL_TOO_SLOW, "did not finish within the time limit"},
                {CELL_UNSUPPORTED, NULL}};

static void add_failure_finding(page *out, const GPtrArray *cells, const char *happened)
{
    g_autoptr(names) pools = names_new();
    for (guint i = 0; i < cells->len; i++)
        names_number(pools, ((cell *)cells->pdata[i])->pool->label);
    cell_status status = ((cell *)cells->pdata[0])->status;
    g_autofree char *list = join_words(pools->in_order);
    g_autofree char *topic =
        g_strdup_printf("%u cell%s: %s", cells->len, plural(cells->len), cell_status_name(status));
    page_finding(out, status_tone(status), topic, "%s %s. The reasons are under Failed cells.",
                 list, happened);
}

static void add_reasons(page *out, const GPtrArray *cells)
{
    cell_status status = ((cell *)cells->pdata[0])->status;
    bool open = status != CELL_UNSUPPORTED && cells->len <= MOST_FAILURES_OPEN;
    page_html(out, "<details%s><summary>%s: %u cell%s</summary>\n<dl class=\"reasons\">\n",
              open ? " open" : "", cell_status_name(status), cells->len, plural(cells->len));
    for (guint i = 0; i < cells->len; i++) {
        const cell *failed = cells->pdata[i];
        page_html(out, "<dt>%s on %s, %u worker%s</dt><dd>%s</dd>\n", failed->pool->label,
                  failed->workload->label, failed->workers, plural(failed->workers),
                  failed->reason ? failed->reason : "");
    }
    page_html(out, "</dl></details>\n");
}

void present_failures(page *out, const results *run)
{
    bool begun = false;
    for (size_t i = 0; i < G_N_ELEMENTS(failures); i++) {
        g_autoptr(GPtrArray) cells = g_ptr_array_new();
        for (guint j = 0; j < run->cells->len; j++)
            if (((cell *)run->cells->pdata[j])->status == failures[i].status)
                g_ptr_array_add(cells, run->cells->pdata[j]);
        if (cells->len == 0)
            continue;
        if (!begun)
            page_section(out, "Failed cells");
        begun = true;
        if (failures[i].happened)
            add_failure_finding(out, cells, failures[i].happened);
        add_reasons(out, cells);
    }
}
