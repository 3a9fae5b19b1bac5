/* Puts the shards of a plan back together. */
#include "measure/store.h"

static gint64 start_of(const results *run)
{
    g_autoptr(GDateTime) start = g_date_time_new_from_iso8601(run->date, NULL);
    return start ? g_date_time_to_unix(start) : 0;
}

static int oldest_first(const void *a, const void *b)
{
    gint64 left = start_of(*(results *const *)a), right = start_of(*(results *const *)b);
    return (left > right) - (left < right);
}

static bool overlap(const results *run, const results *part)
{
    for (unsigned i = 0; i < run->shards->len; i++)
        for (unsigned j = 0; j < part->shards->len; j++)
            if (g_array_index(run->shards, unsigned, i) == g_array_index(part->shards, unsigned, j))
                return true;
    for (unsigned i = 0; i < part->cells->len; i++)
        if (results_find_cell(run, ((const cell *)part->cells->pdata[i])->index))
            return true;
    return false;
}

/* The latest run that still lacks this shard. */
static results *run_awaiting(const GPtrArray *runs, const results *part)
{
    for (unsigned i = runs->len; i-- > 0;) {
        results *run = runs->pdata[i];
        if (g_str_equal(run->plan_id, part->plan_id) && run->shard_count == part->shard_count &&
            !overlap(run, part))
            return run;
    }
    return NULL;
}

static void move_all(GPtrArray *to, GPtrArray *from)
{
    gsize count;
    g_autofree void **items = g_ptr_array_steal(from, &count);
    for (gsize i = 0; i < count; i++)
        g_ptr_array_add(to, items[i]);
}

/* Each cell keeps its own samples and its own machine. */
static void absorb(results *run, results *part)
{
    move_all(run->cells, part->cells);
    g_ptr_array_sort(run->cells, cell_compare_indices);
    move_all(run->machines, part->machines);
    g_array_append_vals(run->shards, part->shards->data, part->shards->len);
}

static GPtrArray *new_runs(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)results_free);
}

static GPtrArray *load_each_once(const char *const *folders, GError **error)
{
    g_autoptr(GPtrArray) parts = new_runs();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *folders; folders++) {
        if (!g_hash_table_add(seen, g_canonicalize_filename(*folders, NULL)))
            continue;
        results *part = store_load(*folders, error);
        if (!part)
            return NULL;
        g_ptr_array_add(parts, part);
    }
    return g_steal_pointer(&parts);
}

GPtrArray *store_load_all(const char *const *folders, GError **error)
{
    g_autoptr(GPtrArray) parts = load_each_once(folders, error);
    if (!parts)
        return NULL;
    g_ptr_array_sort(parts, oldest_first);
    GPtrArray *runs = new_runs();
    while (parts->len > 0) {
        g_autoptr(results) part = g_ptr_array_steal_index(parts, 0);
        results *run = run_awaiting(runs, part);
        if (run)
            absorb(run, part);
        else
            g_ptr_array_add(runs, g_steal_pointer(&part));
    }
    return runs;
}
