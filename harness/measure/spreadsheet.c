#include "measure/spreadsheet.h"

#include "support/escape.h"

#include <csv.h>
#include <inttypes.h>
#include <math.h>

/* One function lists the columns, and writes either their names or one cell's values. */
typedef struct row_writer {
    GString *out;
    bool names;
} row_writer;

static void put_text(row_writer *row, const char *column, const char *text)
{
    g_autofree char *field = escape_spreadsheet(row->names ? column : text ? text : "");
    size_t length = strlen(field), start = row->out->len;
    if (strpbrk(field, ",\"\r\n")) {
        size_t size = csv_write(NULL, 0, field, length);
        csv_write(g_string_set_size(row->out, start + size)->str + start, size, field, length);
    } else {
        g_string_append(row->out, field);
    }
    g_string_append_c(row->out, ',');
}

static void put_number(row_writer *row, const char *column, double value)
{
    if (row->names || isnan(value))
        put_text(row, column, NULL);
    else
        g_string_append_printf(row->out, "%.15g,", value);
}

static void put_measure(row_writer *row, const cell *measured, const char *name)
{
    put_number(row, name, cell_estimate(measured, name).value);
}

static void put_setup(row_writer *row, const cell *measured)
{
    put_text(row, "pool", measured->pool->name);
    put_text(row, "pool_options", measured->pool->options);
    put_text(row, "workload", measured->workload->name);
    put_text(row, "workload_options", measured->workload->options);
    put_number(row, "workers", measured->workers);
    put_number(row, "samples", measured->samples->len);
    put_text(row, "status", cell_status_name(measured->status));
}

static void put_scores(row_writer *row, const cell *measured)
{
    const sample *typical = cell_typical_sample(measured);
    g_autofree char *result = typical ? g_strdup_printf("%" PRIu64, typical->result) : NULL;
    put_number(row, "tasks", typical ? (double)typical->tasks : NAN);
    put_text(row, "result", result);
    put_number(row, "rejected", typical ? (double)typical->rejected : NAN);
    put_number(row, "tasks_per_second", measured->throughput.value);
    put_number(row, "tasks_per_second_low", measured->throughput.low);
    put_number(row, "tasks_per_second_high", measured->throughput.high);
    put_number(row, "confidence", typical ? measured->throughput.coverage : NAN);
    put_number(row, "rank", measured->rank ? (double)measured->rank : NAN);
    put_text(row, "tied", !typical ? NULL : measured->tied ? "yes" : "no");
    put_number(row, "ratio_to_best", measured->ratio_to_best);
    static const char *const measures[] = {"wall_ns",   "ns_per_task",  "cpu_ns_per_task",
                                           "cpu_cores", "peak_rss_kib", "busy_threads"};
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++)
        put_measure(row, measured, measures[i]);
}

static void put_record(row_writer *row, const cell *measured)
{
    static const char *const operations[] = {"wait_idle", "join", "for", "enter"};
    put_text(row, "oversubscribed", cell_oversubscribed(measured) ? "yes" : "no");
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        put_text(row, operations[i], text_member(measured->pool->operations, operations[i]));
    put_text(row, "pool_version", measured->pool->version);
    put_text(row, "pool_settings", measured->pool->settings);
    put_text(row, "workload_settings", measured->workload->settings);
    put_text(row, "host", measured->machine ? measured->machine->host : NULL);
    put_text(row, "reason", measured->reason);
}

static void put_row(row_writer row, const cell *measured, json_t *metrics)
{
    put_setup(&row, measured);
    put_scores(&row, measured);
    put_record(&row, measured);
    for (void *at = json_object_iter(metrics); at; at = json_object_iter_next(metrics, at))
        put_measure(&row, measured, json_object_iter_key(at));
    row.out->str[row.out->len - 1] = '\n';
}

/* The keys are the names, in the order in which they first appear. */
static json_t *all_metrics(const results *run)
{
    json_t *metrics = json_object();
    for (unsigned i = 0; i < run->cells->len; i++) {
        g_auto(GStrv) names = cell_metric_names(run->cells->pdata[i]);
        for (char **name = names; *name; name++)
            json_object_set(metrics, *name, json_null());
    }
    return metrics;
}

char *spreadsheet_of(const results *run)
{
    GString *out = g_string_new(NULL);
    g_autoptr(json_t) metrics = all_metrics(run);
    choice nothing = {0};
    g_autoptr(GPtrArray) no_samples = g_ptr_array_new();
    cell blank = {.pool = &nothing, .workload = &nothing, .samples = no_samples};
    put_row((row_writer){out, true}, &blank, metrics);
    for (unsigned i = 0; i < run->cells->len; i++)
        put_row((row_writer){out, false}, run->cells->pdata[i], metrics);
    return g_string_free(out, FALSE);
}
