/* Turns a suite's sweeps into the cells of a run. */
#include "suite/axis.h"
#include "suite/library.h"
#include "suite/place.h"
#include "suite/suite.h"

#include <math.h>

typedef struct planner {
    results *run;
    GHashTable *planned; /* the cells by their settings: sweeps that overlap share them */
    int places;
    const sweep *current;
    const GPtrArray *pools, *workloads, *workers; /* of entry, for that sweep */
} planner;

static gboolean plan_cell(planner *self, const entry *pool, const entry *listed,
                          const choice *workload, const entry *count, GError **error)
{
    g_autofree char *key =
        g_strdup_printf("%s:%s/%s:%s/%u", pool->chosen->name, pool->chosen->settings,
                        workload->name, workload->settings, count->workers);
    cell *planned = g_hash_table_lookup(self->planned, key);
    if (!planned) {
        planned = results_plan_cell(self->run, pool->chosen, workload, count->workers, error);
        if (!planned)
            return section_blame(self->current->source, NULL, error);
        g_hash_table_insert(self->planned, g_steal_pointer(&key), planned);
    }
    double step = self->current->varied ? planned_value(planned, self->current->varied) : NAN;
    place_add(planned, &(place){.sweep = self->current->source->name,
                                .pool = pool->written,
                                .workers = count->written,
                                .series = pool->label,
                                .workload = listed->label,
                                .step = isnan(step) ? 0 : step,
                                .number = self->places++});
    return TRUE;
}

static gboolean plan_step(planner *self, const entry *listed, const char *step, GError **error)
{
    g_autofree char *item = g_strconcat(listed->written, step, NULL);
    g_autoptr(choice) workload = choose_workload(item, error);
    if (!workload)
        return section_blame(self->current->source, "vary", error);
    for (unsigned i = 0; i < self->workers->len; i++)
        for (unsigned j = 0; j < self->pools->len; j++)
            if (!plan_cell(self, self->pools->pdata[j], listed, workload, self->workers->pdata[i],
                           error))
                return FALSE;
    return TRUE;
}

static gboolean plan_sweep(planner *self, GError **error)
{
    const GPtrArray *steps = self->current->steps;
    if (self->places +
            (double)self->pools->len * self->workloads->len * steps->len * self->workers->len >
        MOST_CELLS)
        return section_fail(self->current->source, NULL, error, "there are more than %d cells",
                            MOST_CELLS);
    for (unsigned i = 0; i < self->workloads->len; i++)
        for (unsigned j = 0; j < steps->len; j++)
            if (!plan_step(self, self->workloads->pdata[i], steps->pdata[j], error))
                return FALSE;
    return TRUE;
}

static gboolean plan_sweeps(const definition *suite, const common_options *lists, const char *own,
                            results *run, GError **error)
{
    g_autoptr(GPtrArray) pools = NULL;
    g_autoptr(GPtrArray) workloads = NULL;
    g_autoptr(GPtrArray) workers = NULL;
    if (!(pools = axis_pools(suite, lists->pools, own, error)) ||
        !(workloads = axis_workloads(suite, lists->workloads, error)) ||
        !(workers = axis_workers(suite, lists->workers, error)))
        return FALSE;
    g_autoptr(GHashTable) planned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    planner self = {run, planned};
    for (unsigned i = 0; i < suite->sweeps->len; i++) {
        self.current = suite->sweeps->pdata[i];
        self.pools = pools->pdata[i];
        self.workloads = workloads->pdata[i];
        self.workers = workers->pdata[i];
        if (!plan_sweep(&self, error))
            return FALSE;
    }
    if (run->cells->len > 0)
        return TRUE;
    if (lists->pools || lists->workloads || lists->workers)
        return fail(error, EXIT_BAD_INPUT, "no sweep has a cell that all of the lists name");
    return fail(error, EXIT_UNCHECKED, "none of its pools is built");
}

gboolean suite_plan(const char *name_or_file, const common_options *lists, const char *own_plugin,
                    results *run, GError **error)
{
    g_autofree char *path = library_find(name_or_file, error);
    g_autofree char *text = path ? library_read(path, error) : NULL;
    if (!text)
        return FALSE;
    g_autoptr(definition) suite = definition_parse(text, error);
    if (!suite || !plan_sweeps(suite, lists, own_plugin, run, error)) {
        g_prefix_error(error, "%s: ", name_or_file);
        return FALSE;
    }
    if (suite->samples)
        run->samples = suite->samples;
    if (suite->seconds > 0) {
        run->how.timed_seconds = suite->seconds;
        run->how.warm_up_seconds = MIN(run->how.warm_up_seconds, suite->seconds / 4);
    }
    run->indivisible = true;
    g_autofree char *name = library_name_of(path);
    run->suite = json_pack("{ss ss ss}", "name", name, "question", suite->question, "text", text);
    return TRUE;
}
