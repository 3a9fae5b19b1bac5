#include "measure/results.h"

#include <math.h>

results *results_new_empty(void)
{
    results *run = g_new(results, 1);
    *run = (results){.cells = g_ptr_array_new_with_free_func((GDestroyNotify)cell_free),
                     .samples = DEFAULT_SAMPLES,
                     .how = DEFAULT_SAMPLING,
                     .shard_count = 1,
                     .shards = g_array_new(FALSE, FALSE, sizeof(unsigned)),
                     .machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free)};
    return run;
}

results *results_new(void)
{
    results *run = results_new_empty();
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    run->date = g_date_time_format(now, "%Y-%m-%dT%H:%M:%S%:z");
    run->command = g_strdup(command_line());
    run->plan_id = g_strdup("");
    g_array_append_vals(run->shards, &(unsigned){1}, 1);
    g_ptr_array_add(run->machines, machine_here());
    return run;
}

void results_free(results *run)
{
    g_ptr_array_unref(run->cells);
    json_decref(run->suite);
    g_free(run->command);
    g_free(run->date);
    g_free(run->folder);
    g_free(run->plan_id);
    g_array_unref(run->shards);
    g_ptr_array_unref(run->machines);
    g_free(run);
}

cell *results_plan_cell(results *run, const choice *pool, const choice *workload, unsigned workers,
                        GError **error)
{
    if (run->cells->len == MOST_CELLS) {
        fail(error, EXIT_BAD_INPUT, "the plan has more than %d cells", MOST_CELLS);
        return NULL;
    }
    cell *planned = cell_new(pool, workload, workers, error);
    if (!planned)
        return NULL;
    planned->index = run->cells->len;
    planned->machine = run->machines->pdata[0];
    g_ptr_array_add(run->cells, planned);
    return planned;
}

/* Machines with other CPU counts plan other workers by default, and so have other plans. */
static char *identify_plan(const results *run)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%u %u\n", run->samples, run->shard_count);
    for (unsigned i = 0; i < run->cells->len; i++) {
        const cell *planned = run->cells->pdata[i];
        g_string_append_printf(text, "%s:%s %s:%s %u\n", planned->pool->name,
                               planned->pool->settings, planned->workload->name,
                               planned->workload->settings, planned->workers);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, (gssize)text->len);
}

static GPtrArray *group_cells(const results *run, bool by_workers_too)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < run->cells->len; i++) {
        cell *member = run->cells->pdata[i];
        g_autofree char *key = g_strdup_printf("%u %s:%s", by_workers_too ? member->workers : 0,
                                               member->workload->name, member->workload->settings);
        GPtrArray *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_key, g_steal_pointer(&key), group);
        }
        g_ptr_array_add(group, member);
    }
    return groups;
}

GPtrArray *results_by_workload(const results *run) { return group_cells(run, false); }

GPtrArray *results_contests(const results *run) { return group_cells(run, true); }

int cell_compare_indices(const void *a, const void *b)
{
    unsigned left = (*(cell *const *)a)->index, right = (*(cell *const *)b)->index;
    return (left > right) - (left < right);
}

static int index_against_cell(const void *index, const void *element)
{
    json_int_t wanted = *(const json_int_t *)index, here = (*(cell *const *)element)->index;
    return (wanted > here) - (wanted < here);
}

cell *results_find_cell(const results *run, json_int_t index)
{
    if (run->cells->len == 0)
        return NULL;
    cell **found =
        bsearch(&index, run->cells->pdata, run->cells->len, sizeof(cell *), index_against_cell);
    return found ? *found : NULL;
}

void results_keep_shard(results *run, shard part)
{
    run->shard_count = part.count;
    g_array_index(run->shards, unsigned, 0) = part.index;
    g_free(run->plan_id);
    run->plan_id = identify_plan(run);

    g_autoptr(GPtrArray) workloads = results_by_workload(run);
    g_free(g_ptr_array_steal(run->cells, NULL));
    for (unsigned i = 0; i < workloads->len; i++) {
        if ((run->indivisible ? 0 : i % part.count) + 1 == part.index)
            g_ptr_array_extend(run->cells, workloads->pdata[i], NULL, NULL);
        else
            g_ptr_array_set_free_func(workloads->pdata[i], (GDestroyNotify)cell_free);
    }
    g_ptr_array_sort(run->cells, cell_compare_indices);
}

static double score(const cell *entrant)
{
    return isnan(entrant->throughput.value) ? -1 : entrant->throughput.value;
}

int cell_compare_fastest_first(const void *a, const void *b)
{
    double left = score(*(cell *const *)a), right = score(*(cell *const *)b);
    return (left < right) - (left > right);
}

static bool throughputs_differ(const cell *a, const cell *b)
{
    g_autoptr(GArray) left = cell_values(a, "tasks_per_second");
    g_autoptr(GArray) right = cell_values(b, "tasks_per_second");
    return stats_differ((double *)left->data, left->len, (double *)right->data, right->len);
}

/* A cell shares the rank of the fastest above it that it cannot be told from. Ties with that leader
 * only, since a chain of small steps can add up to a real difference. */
static void rank_contest(GPtrArray *contest)
{
    g_ptr_array_sort(contest, cell_compare_fastest_first);
    const cell *best = contest->pdata[0];
    cell *leader = NULL;
    for (unsigned i = 0; i < contest->len && score(contest->pdata[i]) >= 0; i++) {
        cell *entrant = contest->pdata[i];
        entrant->ratio_to_best = score(best) > 0 ? score(entrant) / score(best) : 1;
        if (leader && !throughputs_differ(leader, entrant)) {
            entrant->rank = leader->rank;
            entrant->tied = leader->tied = true;
        } else {
            entrant->rank = i + 1;
            leader = entrant;
        }
    }
}

void results_rank(results *run)
{
    for (unsigned i = 0; i < run->cells->len; i++) {
        cell *entrant = run->cells->pdata[i];
        entrant->throughput = cell_estimate(entrant, "tasks_per_second");
        entrant->ratio_to_best = NAN;
        entrant->rank = 0;
        entrant->tied = false;
    }
    g_autoptr(GPtrArray) contests = results_contests(run);
    for (unsigned i = 0; i < contests->len; i++)
        rank_contest(contests->pdata[i]);
}

unsigned results_samples_wanted(const results *run, const cell *planned)
{
    return cell_is_open(planned) ? run->samples - MIN(planned->samples->len, run->samples) : 0;
}

unsigned results_samples_left(const results *run)
{
    unsigned left = 0;
    for (unsigned i = 0; i < run->cells->len; i++)
        left += results_samples_wanted(run, run->cells->pdata[i]);
    return left;
}

char *results_missing_shards(const results *run)
{
    g_autofree bool *here = g_new0(bool, run->shard_count + 1);
    for (unsigned i = 0; i < run->shards->len; i++)
        here[g_array_index(run->shards, unsigned, i)] = true;
    GString *missing = g_string_new(NULL);
    for (unsigned number = 1; number <= run->shard_count; number++)
        if (!here[number])
            g_string_append_printf(missing, "%s%u", missing->len ? ", " : "", number);
    return g_string_free(missing, missing->len == 0);
}

exit_status results_exit_status(const results *run)
{
    bool some_ok = false, some_unchecked = false;
    for (unsigned i = 0; i < run->cells->len; i++) {
        cell_status status = ((const cell *)run->cells->pdata[i])->status;
        if (cell_status_is_finding(status))
            return EXIT_FINDING;
        some_ok |= status == CELL_OK;
        some_unchecked |= status == CELL_FAILED || status == CELL_PENDING;
    }
    /* A shard has no cell when there are more shards than workloads, which is no one's fault. */
    return (some_ok && !some_unchecked) || run->cells->len == 0 ? EXIT_OK : EXIT_UNCHECKED;
}
