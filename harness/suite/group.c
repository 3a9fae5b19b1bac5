#include "suite/group.h"

#include "suite/place.h"

#include <math.h>

enum { WORKLOAD, WORKERS, TRAITS };

typedef struct member {
    const cell *measured;
    place where;
    const char *traits[TRAITS]; /* interned; NULL for what x runs along */
} member;

static bool lists(char **list, const char *word)
{
    return list && word_index((const char *const *)list, word) >= 0;
}

static bool is_wanted(const view *shown, const cell *measured, const place *where, bool all_pools)
{
    g_autofree char *count = g_strdup_printf("%u", measured->workers);
    return (!shown->sweeps || lists(shown->sweeps, where->sweep)) &&
           (!shown->workers || lists(shown->workers, where->workers) ||
            lists(shown->workers, count)) &&
           (all_pools || !shown->of || lists(shown->of, where->pool) ||
            lists(shown->against, where->pool));
}

static member member_of(const view *shown, const cell *measured, const place *where)
{
    bool has_lines = shown->x && shown->kind != VIEW_SCATTER;
    bool along_workers = has_lines && metric_is(shown->x, "workers");
    const char *workload = measured->workload->label;
    if (has_lines && !along_workers) /* without `vary`, the steps are the listed workloads */
        workload =
            g_str_equal(workload, where->workload) ? measured->workload->name : where->workload;
    g_autofree char *workers =
        g_strdup_printf("%u worker%s", measured->workers, plural(measured->workers));
    return (member){measured,
                    *where,
                    {g_intern_string(workload), along_workers ? NULL : g_intern_string(workers)}};
}

static int by_place(const void *a, const void *b)
{
    int left = ((const member *)a)->where.number, right = ((const member *)b)->where.number;
    return (left > right) - (left < right);
}

static GArray *select_members(const results *run, const view *shown, bool all_pools)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(member));
    for (unsigned i = 0; i < run->cells->len; i++) {
        const cell *measured = run->cells->pdata[i];
        place where;
        for (size_t j = 0; place_at(measured, j, &where); j++) {
            if (!is_wanted(shown, measured, &where, all_pools))
                continue;
            member added = member_of(shown, measured, &where);
            g_array_append_val(members, added);
        }
    }
    g_array_sort(members, by_place);
    return members;
}

static bool varies_for_a_pool(const GArray *members, int trait)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < members->len; i++) {
        const member *each = &g_array_index(members, member, i);
        const member *first = g_hash_table_lookup(firsts, each->where.series);
        if (!first)
            g_hash_table_insert(firsts, (char *)each->where.series, (member *)each);
        else if (first->traits[trait] != each->traits[trait])
            return true;
    }
    return false;
}

static bool is_common(const GArray *members, int trait)
{
    for (unsigned i = 1; i < members->len; i++)
        if (g_array_index(members, member, i).traits[trait] !=
            g_array_index(members, member, 0).traits[trait])
            return false;
    return true;
}

static char *describe(const member *one, const bool *chosen)
{
    GString *text = g_string_new("");
    for (int trait = 0; trait < TRAITS; trait++)
        if (chosen[trait] && one->traits[trait])
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", one->traits[trait]);
    return g_string_free(text, FALSE);
}

static void line_free(line *self)
{
    g_ptr_array_unref(self->cells);
    g_free(self);
}

static void group_free(group *self)
{
    g_free(self->setting);
    g_free(self->name);
    g_ptr_array_unref(self->lines);
    g_free(self);
}

static line *line_for(group *self, const view *shown, const place *where)
{
    for (unsigned i = 0; i < self->lines->len; i++) {
        line *known = self->lines->pdata[i];
        if (g_str_equal(known->name, where->series))
            return known;
    }
    line *added = g_new(line, 1);
    *added = (line){.name = where->series,
                    .is_of = !shown->of || lists(shown->of, where->pool),
                    .is_against = lists(shown->against, where->pool),
                    .cells = g_ptr_array_new()};
    g_ptr_array_add(self->lines, added);
    return added;
}

/* Noise could shuffle an x that is measured, so its cells go by the option that the sweep varies.
 */
static double position_of(const cell *measured, const metric *x)
{
    place where = {0};
    if (metric_is_planned(x, measured))
        return metric_value(x, measured, NULL);
    place_at(measured, 0, &where);
    return where.step;
}

static int by_position(const void *a, const void *b, void *x)
{
    double left = position_of(*(cell *const *)a, x), right = position_of(*(cell *const *)b, x);
    return (left > right) - (left < right);
}

static bool x_falls(const GPtrArray *cells, const metric *x)
{
    double first = NAN, last = NAN;
    for (unsigned i = 0; i < cells->len; i++) {
        double value = metric_estimate(x, cells->pdata[i]).value;
        first = isnan(first) ? value : first;
        last = isnan(value) ? last : value;
    }
    return first > last;
}

static void order_along(GPtrArray *cells, const metric *x)
{
    g_ptr_array_sort_with_data(cells, by_position, (metric *)x);
    if (x_falls(cells, x))
        for (unsigned i = 1; i < cells->len; i++)
            g_ptr_array_insert(cells, 0, g_ptr_array_steal_index(cells, i));
}

static void sort_lines(const GPtrArray *groups, const metric *x)
{
    for (unsigned i = 0; i < groups->len; i++) {
        const group *each = groups->pdata[i];
        for (unsigned j = 0; j < each->lines->len; j++)
            order_along(((line *)each->lines->pdata[j])->cells, x);
    }
}

GPtrArray *groups_of(const results *run, const view *shown, bool all_pools)
{
    g_autoptr(GArray) members = select_members(run, shown, all_pools);
    bool parts[TRAITS], shared[TRAITS];
    for (int trait = 0; trait < TRAITS; trait++) {
        parts[trait] = varies_for_a_pool(members, trait);
        shared[trait] = parts[trait] || is_common(members, trait);
    }

    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)group_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < members->len; i++) {
        const member *each = &g_array_index(members, member, i);
        g_autofree char *name = describe(each, parts);
        group *home = g_hash_table_lookup(by_name, name);
        if (!home) {
            home = g_new(group, 1);
            *home = (group){describe(each, shared), g_steal_pointer(&name),
                            g_ptr_array_new_with_free_func((GDestroyNotify)line_free)};
            g_hash_table_insert(by_name, home->name, home);
            g_ptr_array_add(groups, home);
        }
        GPtrArray *cells = line_for(home, shown, &each->where)->cells;
        if (!g_ptr_array_find(cells, each->measured, NULL))
            g_ptr_array_add(cells, (cell *)each->measured);
    }
    if (shown->x)
        sort_lines(groups, shown->x);
    return groups;
}
