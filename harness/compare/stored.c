#include "compare/stored.h"

#include "support/clock.h"
#include "support/format.h"
#include "support/interrupt.h"
#include "support/progress.h"

#include <math.h>

/* A side that hit its run's time limit loses to one whose iteration takes this share of it. */
static const double OUTRUN_SHARE = 0.1;

typedef struct match {
    cell *cells[SIDES];
} match;

struct stored_plan {
    comparison *whole;
    GPtrArray *cells[SIDES]; /* of cell, borrowed: those that the options select */
    bool one_pool_each;      /* then the pools face each other whatever their names */
    GArray *matches;         /* of match */
};

void stored_plan_free(stored_plan *plan)
{
    for (side which = 0; which < SIDES; which++)
        g_ptr_array_unref(plan->cells[which]);
    g_array_unref(plan->matches);
    g_free(plan);
}

/* A workload named without options stands for all of its sizes. */
static gboolean names_workload(gconstpointer wanted, gconstpointer stored)
{
    const choice *a = wanted;
    const choice *b = stored;
    return g_str_equal(a->name, b->name) && (!*a->options || g_str_equal(a->settings, b->settings));
}

static bool names_workers(const GArray *wanted, unsigned workers)
{
    for (guint i = 0; i < wanted->len; i++)
        if (g_array_index(wanted, unsigned, i) == workers)
            return true;
    return false;
}

static gboolean select_cells(stored_plan *plan, side which, const common_options *options,
                             GError **error)
{
    g_autoptr(GPtrArray) workloads = select_workloads(options->workloads, error);
    g_autoptr(GArray) workers = workloads ? select_workers(options->workers, error) : NULL;
    if (!workers)
        return FALSE;
    const results *run = plan->whole->sides[which].stored;
    for (guint i = 0; i < run->cells->len; i++) {
        cell *each = run->cells->pdata[i];
        if ((!options->workers || names_workers(workers, each->workers)) &&
            (!options->workloads ||
             g_ptr_array_find_with_equal_func(workloads, each->workload, names_workload, NULL)))
            g_ptr_array_add(plan->cells[which], each);
    }
    return TRUE;
}

/* Not by plug-in: its path changes with each edit of the user's pool, as its defaults may. */
static bool same_pool(const choice *a, const choice *b)
{
    return g_str_equal(a->name, b->name) &&
           (g_str_equal(a->options, b->options) || g_str_equal(a->settings, b->settings));
}

static bool has_one_pool(const GPtrArray *cells)
{
    for (guint i = 1; i < cells->len; i++)
        if (!same_pool(((const cell *)cells->pdata[i])->pool,
                       ((const cell *)cells->pdata[0])->pool))
            return false;
    return true;
}

/* Gives a side that is a pool a run of its own, planned like the other side's. */
static gboolean plan_fresh_run(stored_plan *plan, side fresh, const source_options *source,
                               GError **error)
{
    party *live = &plan->whole->sides[fresh];
    const results *model = plan->whole->sides[other_side(fresh)].stored;
    const GPtrArray *cells = plan->cells[other_side(fresh)];
    live->stored = results_new();
    live->stored->how = model->how;
    live->stored->samples = MAX(model->samples, DEFAULT_SAMPLES);
    bool any_pool = has_one_pool(cells);
    for (guint i = 0; i < cells->len; i++) {
        const cell *each = cells->pdata[i];
        if (!any_pool && !same_pool(each->pool, live->pool))
            continue;
        /* Chosen anew, so that a default that has changed since shows as another task size. */
        g_autoptr(choice) workload = choose_workload(each->workload->label, error);
        if (!workload ||
            !results_plan_cell(live->stored, live->pool, workload, each->workers, error))
            return FALSE;
    }
    g_ptr_array_extend(plan->cells[fresh], live->stored->cells, NULL, NULL);
    return !source->files || machine_record_source(live->stored->machines->pdata[0], source, error);
}

/* Cells that may face each other: all but the options is equal. */
static char *family_of(const stored_plan *plan, const cell *each)
{
    return g_strdup_printf("%s %s %u", plan->one_pool_each ? "" : each->pool->name,
                           each->workload->name, each->workers);
}

static bool same_size(const cell *a, const cell *b)
{
    return g_str_equal(a->workload->settings, b->workload->settings);
}

/* Takes the counterpart of `new` out of `family`. */
static cell *take_counterpart(stored_plan *plan, GPtrArray *family, const cell *new)
{
    const cell *other_size = NULL;
    for (guint i = 0; family && i < family->len; i++) {
        const cell *old = family->pdata[i];
        if (!plan->one_pool_each && !same_pool(old->pool, new->pool))
            continue;
        if (same_size(old, new))
            return g_ptr_array_remove_index(family, i);
        other_size = old;
    }
    if (other_size)
        comparison_note(plan->whole, "The task size of %s differs, so it is left out: %s and %s.",
                        new->workload->name, other_size->workload->settings,
                        new->workload->settings);
    return NULL;
}

static GHashTable *families_of_old(const stored_plan *plan)
{
    GHashTable *families =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < plan->cells[OLD]->len; i++) {
        g_autofree char *key = family_of(plan, plan->cells[OLD]->pdata[i]);
        if (!g_hash_table_contains(families, key))
            g_hash_table_insert(families, g_strdup(key), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(families, key), plan->cells[OLD]->pdata[i]);
    }
    return families;
}

/* Returns how many cells the sides have in common. A new cell that failed counts even alone. */
static guint match_cells(stored_plan *plan)
{
    g_autoptr(GHashTable) families = families_of_old(plan);
    guint common = 0;
    for (guint i = 0; i < plan->cells[NEW]->len; i++) {
        cell *new = plan->cells[NEW]->pdata[i];
        g_autofree char *key = family_of(plan, new);
        match found = {{take_counterpart(plan, g_hash_table_lookup(families, key), new), new}};
        common += found.cells[OLD] != NULL;
        if (found.cells[OLD] || cell_status_is_finding(new->status))
            g_array_append_val(plan->matches, found);
    }
    for (side which = 0; which < SIDES && common > 0; which++) {
        guint alone = plan->cells[which]->len - common;
        if (alone)
            comparison_note(plan->whole, "The %s side has %u cell%s that the other lacks.",
                            side_name(which), alone, plural(alone));
    }
    return common;
}

static gboolean fail_without_match(const comparison *whole, GError **error)
{
    g_autoptr(GString) notes = g_string_new(NULL);
    for (guint i = 0; i < whole->notes->len; i++)
        g_string_append_printf(notes, "\n%s", (const char *)whole->notes->pdata[i]);
    return fail(error, EXIT_BAD_INPUT,
                "%s and %s have no cell in common: none has the same pool, workload, options and "
                "workers%s",
                whole->sides[OLD].label, whole->sides[NEW].label, notes->str);
}

stored_plan *stored_plan_new(comparison *whole, const common_options *options, GError **error)
{
    g_autoptr(stored_plan) plan = g_new0(stored_plan, 1);
    plan->whole = whole;
    for (side which = 0; which < SIDES; which++)
        plan->cells[which] = g_ptr_array_new();
    plan->matches = g_array_new(FALSE, FALSE, sizeof(match));
    side folder = whole->sides[OLD].stored ? OLD : NEW;
    g_assert(whole->sides[folder].stored);
    side other = other_side(folder);
    if (!select_cells(plan, folder, options, error) ||
        !(whole->sides[other].stored ? select_cells(plan, other, options, error)
                                     : plan_fresh_run(plan, other, &options->source, error)))
        return NULL;

    plan->one_pool_each = has_one_pool(plan->cells[OLD]) && has_one_pool(plan->cells[NEW]);
    if (match_cells(plan) == 0) {
        fail_without_match(whole, error);
        return NULL;
    }
    return g_steal_pointer(&plan);
}

/* One more sample of the cell. A sample that the end of the budget cut off is no result. */
static void sample_cell(cell *target, sampling how, double seconds_left)
{
    bool hurried = seconds_left < how.limit_seconds;
    how.limit_seconds = fmin(how.limit_seconds, seconds_left);
    g_autoptr(sample) taken = take_sample(target, &how);
    if (taken->status == CELL_OK && !target->observed)
        cell_add_observation(target, observe_cell(target, &how, false));
    if (!(hurried && taken->status == CELL_TOO_SLOW))
        cell_add_sample(target, g_steal_pointer(&taken));
}

static void take_fresh_run(comparison *whole, const results *run)
{
    g_autoptr(progress) bar = progress_new();
    double start = clock_seconds();
    guint total = run->samples * run->cells->len;
    for (guint i = 0; i < total && whole->seconds < whole->budget_seconds && !interrupted(); i++) {
        cell *target = run->cells->pdata[i % run->cells->len];
        if (cell_is_open(target))
            sample_cell(target, run->how, whole->budget_seconds - whole->seconds);
        whole->seconds = clock_seconds() - start;
        progress_update(bar,
                        fmax((i + 1.0) / total, fmin(whole->seconds / whole->budget_seconds, 1)),
                        "sample %u of %u", i + 1, total);
    }
}

static void note_differences(comparison *whole, const cell *old, const cell *new)
{
    g_auto(GStrv) differences = machine_differences(old->machine, new->machine);
    for (char **line = differences; *line; line++)
        comparison_note(whole, "The sides differ in %s.", *line);
    if (!same_pool(old->pool, new->pool))
        comparison_note(whole, "The old side's pool is %s, and the new side's is %s.",
                        old->pool->label, new->pool->label);
    const char *old_build = old->machine->source, *new_build = new->machine->source;
    if (*old_build && *new_build && !g_str_equal(old_build, new_build))
        comparison_note(whole, "The sides differ in the build of your pool: %s and %s.", old_build,
                        new_build);
}

static void weigh_overruns(const comparison *whole, contest *record)
{
    for (side which = 0; which < SIDES && !record->settled; which++) {
        if (record->status[which] != CELL_TOO_SLOW)
            continue;
        double limit_ns = whole->sides[which].stored->how.limit_seconds * 1e9;
        bool outrun = contest_median(record, WALL, other_side(which)) < OUTRUN_SHARE * limit_ns;
        change lost = which == NEW ? CHANGE_SLOWER : CHANGE_FASTER;
        contest_settle(record, outrun ? lost : CHANGE_INCONCLUSIVE,
                       "%s side too-slow: cut off after %s", side_name(which),
                       format_duration(limit_ns).text);
    }
}

/* Equal options can still mean other work, if the runs are of different releases. */
static void check_task_counts(contest *record, const cell *old, const cell *new)
{
    double old_tasks = cell_estimate(old, "tasks").value;
    double new_tasks = cell_estimate(new, "tasks").value;
    if (fmax(old_tasks / new_tasks, new_tasks / old_tasks) > 1.01)
        contest_settle(record, CHANGE_INCONCLUSIVE, "the task size differs: %s and %s tasks",
                       format_number(old_tasks).text, format_number(new_tasks).text);
}

static void add_samples(contest *record, side which, const cell *measured)
{
    for (guint i = 0; i < measured->samples->len; i++) {
        const sample *taken = measured->samples->pdata[i];
        contest_add(record, which, taken->wall_ns, taken->cpu_ns);
    }
}

static contest *judge_match(const stored_plan *plan, const match *found)
{
    const cell *new = found->cells[NEW];
    const cell *old = found->cells[OLD]; /* NULL for a new cell that failed alone */
    contest *record = contest_new(plan->one_pool_each ? NULL : new->pool->label,
                                  new->workload->name, new->workload->options, new->workers);
    contest_record(record, (cell_status[]){old ? old->status : CELL_PENDING, new->status},
                   (char *[]){old ? old->reason : NULL, new->reason});
    if (!old || record->settled)
        return record;

    add_samples(record, OLD, old);
    add_samples(record, NEW, new);
    note_differences(plan->whole, old, new);
    weigh_overruns(plan->whole, record);
    check_task_counts(record, old, new);
    contest_judge_runs(record, &plan->whole->rules);
    return record;
}

void stored_run(stored_plan *plan)
{
    comparison *whole = plan->whole;
    for (side which = 0; which < SIDES; which++)
        if (whole->sides[which].pool)
            take_fresh_run(whole, whole->sides[which].stored);

    comparison_note(whole,
                    "Separate runs cannot be interleaved, so each interval allows for %s of drift "
                    "between them (--drift). Compare two pools or files to see smaller changes.",
                    format_percent(whole->rules.drift).text);
    whole->rules.confidence = confidence_for_cells(plan->matches->len);
    for (guint i = 0; i < plan->matches->len; i++)
        g_ptr_array_add(whole->contests,
                        judge_match(plan, &g_array_index(plan->matches, match, i)));
}
