#include "measure/selection.h"

#include "support/arguments.h"
#include "workload.h"

static char *join_repeats(char **lists) { return lists ? g_strjoinv(",", lists) : NULL; }

gboolean common_options_parse(common_options *options, unsigned takes, GOptionContext *context,
                              const GOptionEntry *own, int most_operands, int *argc, char ***argv,
                              GError **error)
{
    g_auto(GStrv) pools = NULL;
    g_auto(GStrv) workloads = NULL;
    g_auto(GStrv) workers = NULL;
    const GOptionEntry lists[] = {
        /* In the order of the TAKES_ flags. */
        {"pools", 0, 0, G_OPTION_ARG_STRING_ARRAY, &pools, "Pools, each with options after colons",
         "LIST"},
        {"workloads", 0, 0, G_OPTION_ARG_STRING_ARRAY, &workloads,
         "Workloads, each with options after colons", "LIST"},
        {"workers", 0, 0, G_OPTION_ARG_STRING_ARRAY, &workers,
         "Worker counts: 1,2,4 or 1-4 or cpus,2x", "LIST"},
    };
    GOptionEntry common[G_N_ELEMENTS(lists) + 2] = {0};
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        if (takes & 1U << i)
            common[count++] = lists[i];
    common[count] = (GOptionEntry){
        "out", 0, 0, G_OPTION_ARG_FILENAME, &options->out, "The folder for the results", "DIR"};
    source_options_add(&options->source, context);
    if (!arguments_parse(context, (const GOptionEntry *const[]){common, own, NULL}, most_operands,
                         argc, argv, error))
        return FALSE;
    options->pools = join_repeats(pools);
    options->workloads = join_repeats(workloads);
    options->workers = join_repeats(workers);
    return TRUE;
}

void common_options_clear(common_options *options)
{
    g_free(options->pools);
    g_free(options->workloads);
    g_free(options->workers);
    g_free(options->out);
    source_options_clear(&options->source);
}

static GPtrArray *new_choices(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)choice_unref);
}

/* Takes `chosen` over. False if it is NULL. */
static bool add_once(GPtrArray *choices, choice *chosen)
{
    if (!chosen)
        return false;
    for (unsigned i = 0; i < choices->len; i++) {
        if (choice_equal(choices->pdata[i], chosen)) {
            choice_unref(chosen);
            return true;
        }
    }
    g_ptr_array_add(choices, chosen);
    return true;
}

/* The items of the list, with `everything` in the place of "all". */
static char **expand(const char *what, const char *list, char **everything, GError **error)
{
    g_auto(GStrv) items = list_split(what, list, error);
    if (!items)
        return NULL;
    g_autoptr(GStrvBuilder) expanded = g_strv_builder_new();
    for (char **item = items; *item; item++) {
        if (g_ascii_strcasecmp(*item, "all") == 0)
            g_strv_builder_addv(expanded, (const char **)everything);
        else
            g_strv_builder_add(expanded, *item);
    }
    return g_strv_builder_end(expanded);
}

static bool add_own_pool(GPtrArray *pools, const char *own, GError **error)
{
    for (unsigned i = 0; i < pools->len; i++)
        if (g_strcmp0(((choice *)pools->pdata[i])->plugin, own) == 0)
            return true;
    choice *chosen = choose_plugin(own, NULL, error);
    if (chosen)
        g_ptr_array_insert(pools, 0, chosen);
    return chosen != NULL;
}

bool skip_missing_peer(const char *item)
{
    g_autoptr(json_t) missing = missing_peers();
    g_autofree char *name = g_ascii_strdown(item, (gssize)strcspn(item, ":"));
    const char *remedy = text_member(missing, name);
    if (*remedy)
        g_printerr("Leaving out %s, which is not built: %s\n", name, remedy);
    return *remedy != '\0';
}

GPtrArray *select_pools(const char *list, const char *own, GError **error)
{
    g_auto(GStrv) names = pool_names();
    g_auto(GStrv) items = expand("--pools", list ? list : DEFAULT_POOLS, names, error);
    if (!items)
        return NULL;
    g_autoptr(GPtrArray) pools = new_choices();
    for (char **item = items; *item; item++) {
        if (!list && skip_missing_peer(*item))
            continue;
        if (!add_once(pools, choose_pool(*item, own, error)))
            return NULL;
    }
    return !own || add_own_pool(pools, own, error) ? g_steal_pointer(&pools) : NULL;
}

/* "all" leaves out a workload that cannot run on its defaults, such as one that needs a file. */
static char **self_sufficient_workloads(void)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    pb_value values[PB_MAX_OPTIONS];
    workload_demands demands;
    for (size_t i = 0; workload_at(i); i++)
        if (!workload_resolve(workload_at(i), "", values, &demands))
            g_strv_builder_add(names, workload_at(i)->name);
    return g_strv_builder_end(names);
}

GPtrArray *select_workloads(const char *list, GError **error)
{
    g_auto(GStrv) names = self_sufficient_workloads();
    g_auto(GStrv) items = expand("--workloads", list ? list : DEFAULT_WORKLOADS, names, error);
    if (!items)
        return NULL;
    g_autoptr(GPtrArray) workloads = new_choices();
    for (char **item = items; *item; item++)
        if (!add_once(workloads, choose_workload(*item, error)))
            return NULL;
    return g_steal_pointer(&workloads);
}

static void add_count_once(GArray *counts, unsigned count)
{
    for (unsigned i = 0; i < counts->len; i++)
        if (g_array_index(counts, unsigned, i) == count)
            return;
    g_array_append_val(counts, count);
}

static bool parse_worker_count(const char *text, unsigned *count)
{
    unsigned cpus = MIN(pb_usable_cpus(), PB_MAX_WORKERS);
    g_autofree char *word = g_strstrip(g_ascii_strdown(text, -1));
    *count = cpus;
    if (g_str_equal(word, "cpus"))
        return true;
    unsigned unit = 1;
    if (g_str_has_suffix(word, "x")) {
        word[strlen(word) - 1] = '\0';
        unit = cpus;
    }
    if (!parse_count("", word, 1, PB_MAX_WORKERS / unit, count, NULL))
        return false;
    *count *= unit;
    return true;
}

static gboolean add_worker_counts(GArray *counts, const char *item, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(item, "-", 2);
    unsigned first, last;
    if (!parse_worker_count(ends[0], &first) ||
        !parse_worker_count(ends[1] ? ends[1] : ends[0], &last) || last < first)
        return fail(error, EXIT_BAD_INPUT,
                    "--workers: '%s' is not a count from 1 to %d, a range such as 1-4, or a "
                    "multiple of the CPUs such as 2x",
                    item, PB_MAX_WORKERS);
    for (unsigned count = first; count <= last; count++)
        add_count_once(counts, count);
    return TRUE;
}

GArray *select_workers(const char *list, GError **error)
{
    g_autofree char *usual = g_strdup_printf("1,%u,cpus", MAX(1, pb_usable_cpus() / 2));
    g_auto(GStrv) items = list_split("--workers", list ? list : usual, error);
    if (!items)
        return NULL;
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (char **item = items; *item; item++)
        if (!add_worker_counts(counts, *item, error))
            return NULL;
    return g_steal_pointer(&counts);
}
