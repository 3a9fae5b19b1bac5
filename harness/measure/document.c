#include "measure/document.h"

#define VERSION_KEY "poolbench_format_version"

/* ---- Writing ---- */

static json_t *context_of(const results *run)
{
    const machine *first = run->machines->pdata[0];
    return json_pack("{ss so ss si si sb s[] s[f] si ss}", "date", run->date, "host_name",
                     json_text(first->host), "executable", "poolbench", "num_cpus",
                     (int)first->cpus, "mhz_per_cpu", 0, "cpu_scaling_enabled",
                     *first->governor && !g_str_equal(first->governor, "performance"), "caches",
                     "load_avg", first->load, VERSION_KEY, RESULTS_FORMAT_VERSION,
                     "poolbench_version", first->version);
}

static json_t *new_row(const cell *measured, const char *suffix, const char *run_type)
{
    g_autofree char *name = cell_name(measured);
    return json_pack("{ss+ si si ss ss si si ss}", "name", name, suffix, "family_index",
                     (int)measured->index, "per_family_instance_index", 0, "run_name", name,
                     "run_type", run_type, "repetitions", (int)measured->samples->len, "threads", 1,
                     "time_unit", "ns");
}

static json_t *sample_row(const cell *measured, unsigned number)
{
    const sample *taken = measured->samples->pdata[number];
    json_t *row = new_row(measured, "", "iteration");
    json_object_set_new(row, "repetition_index", json_integer(number));
    json_object_update_new(row, sample_to_json(taken));
    json_object_set_new(row, "items_per_second",
                        json_real(sample_value(taken, "tasks_per_second")));
    return row;
}

static json_t *median_row(const cell *measured)
{
    json_t *row = new_row(measured, "_median", "aggregate");
    json_object_update_new(
        row, json_pack("{ss ss si sf sf so*}", "aggregate_name", "median", "aggregate_unit", "time",
                       "iterations", (int)measured->samples->len, "real_time",
                       cell_estimate(measured, "wall_ns").value, "cpu_time",
                       cell_estimate(measured, "cpu_ns").value, "items_per_second",
                       json_real(cell_estimate(measured, "tasks_per_second").value)));
    return row;
}

/* A cell with no score has no row: compare.py would take its zero time for a speed-up. */
static json_t *benchmark_document(const results *run, bool with_samples)
{
    json_t *rows = json_array();
    for (unsigned i = 0; i < run->cells->len; i++) {
        const cell *measured = run->cells->pdata[i];
        for (unsigned number = 0; with_samples && number < measured->samples->len; number++)
            json_array_append_new(rows, sample_row(measured, number));
        if (measured->samples->len > 0)
            json_array_append_new(rows, median_row(measured));
    }
    return json_pack("{so so}", "context", context_of(run), "benchmarks", rows);
}

json_t *document_of_medians(const results *run) { return benchmark_document(run, false); }

static json_t *cell_to_json(const results *run, const cell *planned)
{
    unsigned machine_number = 0;
    g_ptr_array_find(run->machines, planned->machine, &machine_number);
    return json_pack(
        "{si so so si sb si si ss ss* sb si sO*}", "index", (int)planned->index, "pool",
        choice_to_json(planned->pool), "workload", choice_to_json(planned->workload), "workers",
        (int)planned->workers, "oversubscribed", cell_oversubscribed(planned), "lacks",
        (int)planned->promises.lacks, "traits", (int)planned->promises.traits, "status",
        cell_status_name(planned->status), "reason", planned->reason, "observed", planned->observed,
        "machine", (int)machine_number, "tags", planned->tags);
}

static json_t *plan_of(const results *run)
{
    json_t *machines = json_array(), *cells = json_array();
    for (unsigned i = 0; i < run->machines->len; i++) {
        json_t *stored = machine_to_json(run->machines->pdata[i]);
        json_object_set_new(stored, "shard", json_integer(g_array_index(run->shards, unsigned, i)));
        json_array_append_new(machines, stored);
    }
    for (unsigned i = 0; i < run->cells->len; i++)
        json_array_append_new(cells, cell_to_json(run, run->cells->pdata[i]));
    return json_pack("{ss ss si si si sf sf sf sf sb so so sO*}", "command", run->command,
                     "plan_id", run->plan_id, "shard_count", (int)run->shard_count, "samples",
                     (int)run->samples, "samples_left", (int)results_samples_left(run),
                     "warm_up_seconds", run->how.warm_up_seconds, "timed_seconds",
                     run->how.timed_seconds, "watchdog_seconds", run->how.watchdog_seconds,
                     "limit_seconds", run->how.limit_seconds, "timeline", run->timeline, "machines",
                     machines, "cells", cells, "suite", run->suite);
}

json_t *document_of(const results *run)
{
    json_t *document = benchmark_document(run, true);
    json_object_set_new(document, "poolbench", plan_of(run));
    return document;
}

/* ---- Reading ---- */

static gboolean fail_damaged(GError **error, const char *part, size_t number)
{
    return fail(error, EXIT_BAD_INPUT, "%s %zu is damaged", part, number + 1);
}

static bool within(double value, double min, double max) { return value >= min && value <= max; }

static gboolean check_version(const json_t *context, GError **error)
{
    const json_t *version = json_object_get(context, VERSION_KEY);
    if (json_number_value(version) < 1)
        return fail(error, EXIT_BAD_INPUT, "not the results of a poolbench run: no " VERSION_KEY);
    if (json_number_value(version) > RESULTS_FORMAT_VERSION)
        return fail(error, EXIT_BAD_INPUT,
                    "format version %.10g is newer than version %d, the last that poolbench %s "
                    "reads; upgrade poolbench",
                    json_number_value(version), RESULTS_FORMAT_VERSION, POOLBENCH_VERSION);
    return TRUE;
}

static gboolean read_settings(results *run, json_t *plan, GError **error)
{
    int shard_count, samples, timeline;
    sampling *how = &run->how;
    json_error_t problem;
    if (json_unpack_ex(plan, &problem, 0, "{si si sF sF sF sF sb}", "shard_count", &shard_count,
                       "samples", &samples, "warm_up_seconds", &how->warm_up_seconds,
                       "timed_seconds", &how->timed_seconds, "watchdog_seconds",
                       &how->watchdog_seconds, "limit_seconds", &how->limit_seconds, "timeline",
                       &timeline) != 0)
        return fail(error, EXIT_BAD_INPUT, "the plan is damaged: %s", problem.text);
    if (!within(shard_count, 1, MOST_SHARDS) || !within(samples, 1, MOST_SAMPLES) ||
        how->watchdog_seconds <= 0 || how->limit_seconds <= 0)
        return fail(error, EXIT_BAD_INPUT, "the plan is damaged: a number is out of range");
    run->shard_count = (unsigned)shard_count;
    run->samples = (unsigned)samples;
    run->timeline = timeline;
    run->command = g_strdup(text_member(plan, "command"));
    run->plan_id = g_strdup(text_member(plan, "plan_id"));
    run->suite = json_incref(json_object_get(plan, "suite"));
    return TRUE;
}

static gboolean read_machines(results *run, const json_t *machines, GError **error)
{
    size_t i;
    json_t *stored;
    json_array_foreach (machines, i, stored) {
        json_int_t number = json_integer_value(json_object_get(stored, "shard"));
        machine *host =
            within((double)number, 1, run->shard_count) ? machine_from_json(stored) : NULL;
        if (!host)
            return fail_damaged(error, "machine", i);
        g_ptr_array_add(run->machines, host);
        g_array_append_vals(run->shards, &(unsigned){(unsigned)number}, 1);
    }
    return run->machines->len > 0 || fail_damaged(error, "machine", 0);
}

static cell *cell_from_json(const results *run, json_t *stored)
{
    int index, workers, lacks, traits, observed, machine_number;
    cell_status status;
    g_autoptr(choice) pool = choice_from_json(json_object_get(stored, "pool"));
    g_autoptr(choice) workload = choice_from_json(json_object_get(stored, "workload"));
    if (!pool || !workload || !cell_status_parse(text_member(stored, "status"), &status) ||
        json_unpack(stored, "{si si si si sb si}", "index", &index, "workers", &workers, "lacks",
                    &lacks, "traits", &traits, "observed", &observed, "machine",
                    &machine_number) != 0 ||
        !within(index, 0, MOST_CELLS) || !within(workers, 1, PB_MAX_WORKERS) ||
        !within(machine_number, 0, run->machines->len - 1))
        return NULL;
    cell *planned = cell_new_unchecked(pool, workload, (unsigned)workers);
    planned->index = (unsigned)index;
    planned->promises = (pb_promises){(unsigned)lacks, (unsigned)traits};
    planned->observed = observed;
    planned->machine = run->machines->pdata[machine_number];
    planned->tags = json_incref(json_object_get(stored, "tags"));
    /* Only its samples make a cell ok. */
    if (status != CELL_OK)
        cell_add_sample(planned, sample_new(status, "%s", text_member(stored, "reason")));
    return planned;
}

static gboolean read_cells(results *run, const json_t *cells, GError **error)
{
    size_t i;
    json_t *stored;
    json_array_foreach (cells, i, stored) {
        g_autoptr(cell) planned = cell_from_json(run, stored);
        if (!planned || (i > 0 && planned->index <= ((cell *)run->cells->pdata[i - 1])->index))
            return fail_damaged(error, "cell", i);
        g_ptr_array_add(run->cells, g_steal_pointer(&planned));
    }
    return json_is_array(cells) || fail_damaged(error, "cell", 0);
}

static gboolean read_samples(results *run, const json_t *rows, GError **error)
{
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row) {
        if (!g_str_equal(text_member(row, "run_type"), "iteration"))
            continue;
        const json_t *index = json_object_get(row, "family_index");
        if (!json_is_integer(index) ||
            !cell_add_stored_sample(results_find_cell(run, json_integer_value(index)), row))
            return fail_damaged(error, "benchmark row", i);
    }
    return TRUE;
}

results *document_read(const json_t *document, GError **error)
{
    const json_t *context = json_object_get(document, "context");
    json_t *plan = json_object_get(document, "poolbench");
    g_autoptr(results) run = results_new_empty();
    run->date = g_strdup(text_member(context, "date"));
    if (check_version(context, error) && read_settings(run, plan, error) &&
        read_machines(run, json_object_get(plan, "machines"), error) &&
        read_cells(run, json_object_get(plan, "cells"), error) &&
        read_samples(run, json_object_get(document, "benchmarks"), error))
        return g_steal_pointer(&run);
    return NULL;
}
