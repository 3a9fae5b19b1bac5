#include "suite/axis.h"

#include "measure/results.h"
#include "measure/selection.h"

static void entry_free(entry *self)
{
    g_free(self->written);
    g_free(self->label);
    g_clear_pointer(&self->chosen, choice_unref);
    g_free(self);
}

static GPtrArray *entries_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
}

static void entries_add(GPtrArray *entries, const char *written, const char *label,
                        const choice *chosen, unsigned workers)
{
    entry *added = g_new(entry, 1);
    *added =
        (entry){g_strdup(written), g_strdup(label), chosen ? choice_ref(chosen) : NULL, workers};
    g_ptr_array_add(entries, added);
}

static GPtrArray *axis_new(const definition *suite)
{
    GPtrArray *axis = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < suite->sweeps->len; i++)
        g_ptr_array_add(axis, entries_new());
    return axis;
}

/* A bare name stands for that design or workload with any options. */
static bool names(const entry *wanted, const entry *listed)
{
    if (!wanted->chosen)
        return wanted->workers == listed->workers;
    if (*wanted->chosen->options)
        return choice_equal(wanted->chosen, listed->chosen);
    return g_str_equal(wanted->chosen->name, listed->chosen->name);
}

static bool any_names(const GPtrArray *wanted, const entry *listed)
{
    for (unsigned i = 0; i < wanted->len; i++)
        if (names(wanted->pdata[i], listed))
            return true;
    return false;
}

static bool axis_has(const GPtrArray *axis, const entry *wanted)
{
    for (unsigned i = 0; i < axis->len; i++) {
        const GPtrArray *listed = axis->pdata[i];
        for (unsigned j = 0; j < listed->len; j++)
            if (names(wanted, listed->pdata[j]))
                return true;
    }
    return false;
}

static void add_where_new(GPtrArray *axis, const GPtrArray *wanted)
{
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    for (unsigned i = 0; i < wanted->len; i++)
        if (!axis_has(axis, wanted->pdata[i]))
            g_ptr_array_add(fresh, wanted->pdata[i]);
    for (unsigned i = 0; i < axis->len; i++)
        for (unsigned j = 0; j < fresh->len; j++) {
            const entry *each = fresh->pdata[j];
            entries_add(axis->pdata[i], each->written, each->label, each->chosen, each->workers);
        }
}

static void keep_only(GPtrArray *axis, const GPtrArray *wanted)
{
    for (unsigned i = 0; i < axis->len; i++) {
        GPtrArray *listed = axis->pdata[i];
        for (unsigned j = listed->len; j-- > 0;)
            if (!any_names(wanted, listed->pdata[j]))
                g_ptr_array_remove_index(listed, j);
    }
}

/* Takes `choices` over, and passes NULL on. */
static GPtrArray *entries_of(GPtrArray *choices)
{
    if (!choices)
        return NULL;
    GPtrArray *entries = entries_new();
    for (unsigned i = 0; i < choices->len; i++) {
        const choice *chosen = choices->pdata[i];
        entries_add(entries, chosen->label, chosen->label, chosen, 0);
    }
    g_ptr_array_unref(choices);
    return entries;
}

static const char *alias_meaning(const definition *suite, const char *item)
{
    return suite->aliases ? section_text(suite->aliases, item) : NULL;
}

/* `known` holds each pool by its text, and NULL for a missing peer, which is then noted once. */
static gboolean add_pool(GPtrArray *entries, const definition *suite, const char *item,
                         const char *own, GHashTable *known, GError **error)
{
    const char *meaning = alias_meaning(suite, item);
    const char *text = meaning ? meaning : item;
    if (!g_hash_table_contains(known, text)) {
        choice *chosen = NULL;
        if (!skip_missing_peer(text) && !(chosen = choose_pool(text, own, error)))
            return FALSE;
        g_hash_table_insert(known, (char *)text, chosen);
    }
    const choice *chosen = g_hash_table_lookup(known, text);
    if (chosen)
        entries_add(entries, item, meaning ? item : chosen->label, chosen, 0);
    return TRUE;
}

static void forget_pool(void *chosen)
{
    if (chosen)
        choice_unref(chosen);
}

static gboolean list_pools(GPtrArray *axis, const definition *suite, const char *own,
                           GError **error)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, forget_pool);
    for (unsigned i = 0; i < suite->sweeps->len; i++) {
        const sweep *each = suite->sweeps->pdata[i];
        for (char **item = each->pools; *item; item++)
            if (!add_pool(axis->pdata[i], suite, *item, own, known, error))
                return alias_meaning(suite, *item) ? section_blame(suite->aliases, *item, error)
                                                   : section_blame(each->source, "pools", error);
    }
    return TRUE;
}

/* The list with each name from [pools] replaced by its meaning. */
static char *without_aliases(const definition *suite, const char *list)
{
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    for (char **item = items; *item; item++) {
        const char *meaning = alias_meaning(suite, g_strstrip(*item));
        if (meaning) {
            g_free(*item);
            *item = g_strdup(meaning);
        }
    }
    return g_strjoinv(",", items);
}

static GPtrArray *wanted_pools(const definition *suite, const char *given, const char *own,
                               GError **error)
{
    if (given) {
        g_autofree char *list = without_aliases(suite, given);
        return entries_of(select_pools(list, own, error));
    }
    g_autoptr(choice) chosen = own ? choose_plugin(own, NULL, error) : NULL;
    if (own && !chosen)
        return NULL;
    GPtrArray *wanted = entries_new();
    if (chosen)
        entries_add(wanted, chosen->label, chosen->label, chosen, 0);
    return wanted;
}

GPtrArray *axis_pools(const definition *suite, const char *given, const char *own, GError **error)
{
    g_autoptr(GPtrArray) axis = axis_new(suite);
    if (!list_pools(axis, suite, own, error))
        return NULL;
    g_autoptr(GPtrArray) wanted = wanted_pools(suite, given, own, error);
    if (!wanted)
        return NULL;
    add_where_new(axis, wanted);
    if (given)
        keep_only(axis, wanted);
    return g_steal_pointer(&axis);
}

/* The findings read the metrics of the suite's own workloads, so no other can stand in. */
static gboolean narrow_workloads(GPtrArray *axis, const char *given, GError **error)
{
    g_autoptr(GPtrArray) wanted = entries_of(select_workloads(given, error));
    if (!wanted)
        return FALSE;
    for (unsigned i = 0; i < wanted->len; i++) {
        const entry *each = wanted->pdata[i];
        if (!axis_has(axis, each))
            return fail(error, EXIT_BAD_INPUT,
                        "--workloads can only narrow a suite, and this one has no '%s'; to change "
                        "its workloads, edit a copy of the file",
                        each->label);
    }
    keep_only(axis, wanted);
    return TRUE;
}

GPtrArray *axis_workloads(const definition *suite, const char *given, GError **error)
{
    g_autoptr(GPtrArray) axis = axis_new(suite);
    for (unsigned i = 0; i < suite->sweeps->len; i++) {
        const sweep *each = suite->sweeps->pdata[i];
        for (char **item = each->workloads; *item; item++) {
            g_autoptr(choice) chosen = choose_workload(*item, error);
            if (!chosen) {
                section_blame(each->source, "workloads", error);
                return NULL;
            }
            entries_add(axis->pdata[i], *item, chosen->label, chosen, 0);
        }
    }
    if (given && !narrow_workloads(axis, given, error))
        return NULL;
    return g_steal_pointer(&axis);
}

static gboolean add_counts(GPtrArray *entries, const char *list, const char *written,
                           unsigned *total, GError **error)
{
    g_autoptr(GArray) counts = select_workers(list, error);
    if (counts && (*total += counts->len) > MOST_CELLS)
        return fail(error, EXIT_BAD_INPUT, "there are more than %d cells", MOST_CELLS);
    for (unsigned i = 0; counts && i < counts->len; i++)
        entries_add(entries, written, NULL, NULL, g_array_index(counts, unsigned, i));
    return counts != NULL;
}

GPtrArray *axis_workers(const definition *suite, const char *given, GError **error)
{
    g_autoptr(GPtrArray) axis = axis_new(suite);
    unsigned total = 0;
    for (unsigned i = 0; i < suite->sweeps->len; i++) {
        const sweep *each = suite->sweeps->pdata[i];
        for (char **item = each->workers; *item; item++) {
            if (!add_counts(axis->pdata[i], *item, *item, &total, error)) {
                section_blame(each->source, "workers", error);
                return NULL;
            }
        }
    }
    if (given) {
        g_autoptr(GPtrArray) wanted = entries_new();
        if (!add_counts(wanted, given, "", &total, error))
            return NULL;
        add_where_new(axis, wanted);
        keep_only(axis, wanted);
    }
    return g_steal_pointer(&axis);
}
