#include "verify/plan.h"

#include "support/paths.h"
#include "support/progress.h"

#define MOST_JOBS 1024

/* Each engine's program is built once for the user's pool, and once for all the others. */
typedef struct workshop {
    const source_pool *source;
    gboolean wanted[ENGINE_COUNT], by_default;
    build *builds[2][ENGINE_COUNT];
} workshop;

gboolean check_options_parse(check_options *options, GOptionContext *context,
                             const GOptionEntry *own, int *argc, char ***argv, GError **error)
{
    const GOptionEntry entries[] = {
        {"engines", 0, 0, G_OPTION_ARG_STRING, &options->engines,
         "Any of stress, tsan and explore (default: all three)", "LIST"},
        {"budget", 0, 0, G_OPTION_ARG_STRING, &options->budget,
         "Time for each pool or mutant, without compiling", "SECONDS"},
        {"schedules", 0, 0, G_OPTION_ARG_STRING, &options->schedules,
         "Schedules for each pool and engine, such as 1M, in place of a budget", "N"},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &options->seed, "Seed (default: a random one)", "N"},
        {"jobs", 0, 0, G_OPTION_ARG_STRING, &options->jobs,
         "Processes at once (default: the usable CPUs)", "N"},
        {"scenarios", 0, 0, G_OPTION_ARG_STRING, &options->scenarios, "Only these scenarios",
         "LIST"},
        {"shard", 0, 0, G_OPTION_ARG_STRING, &options->shard, "Do only part I of N", "I/N"},
        {"no-waivers", 0, 0, G_OPTION_ARG_NONE, &options->no_waivers,
         "Also check the promises that a pool waives"},
        {"sequential", 0, 0, G_OPTION_ARG_NONE, &options->sequential,
         "Explore under sequential consistency, not the C11 memory model"},
        {NULL}};
    g_autoptr(GArray) all = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    g_array_append_vals(all, entries, G_N_ELEMENTS(entries) - 1);
    for (; own->long_name; own++)
        g_array_append_vals(all, own, 1);
    return common_options_parse(&options->common, TAKES_POOLS, context,
                                &g_array_index(all, GOptionEntry, 0), 0, argc, argv, error);
}

void check_options_clear(check_options *options)
{
    common_options_clear(&options->common);
    g_free(options->engines);
    g_free(options->budget);
    g_free(options->schedules);
    g_free(options->seed);
    g_free(options->jobs);
    g_free(options->scenarios);
    g_free(options->shard);
}

static gboolean parse_integer(const char *name, const char *text, double min, guint64 *number,
                              GError **error)
{
    pb_option option = {name, PB_OPTION_INTEGER, min, 1e15};
    pb_value value;
    if (pb_option_parse(&option, text, strlen(text), &value) != PB_OK)
        return fail(error, EXIT_BAD_INPUT, "%s", pb_last_error());
    *number = (guint64)value.integer;
    return TRUE;
}

static gboolean parse_settings(const check_options *options, check_plan *plan, GError **error)
{
    check_settings *settings = &plan->settings;
    *settings = (check_settings){.seed = g_random_int(),
                                 .jobs = MIN(pb_usable_cpus(), MOST_JOBS),
                                 .no_waivers = options->no_waivers,
                                 .sequential = options->sequential};
    return (!options->budget ||
            parse_seconds("--budget", options->budget, &settings->seconds, error)) &&
           (!options->schedules ||
            parse_integer("--schedules", options->schedules, 1, &settings->schedules, error)) &&
           (!options->seed || parse_integer("--seed", options->seed, 0, &settings->seed, error)) &&
           (!options->jobs ||
            parse_count("--jobs", options->jobs, 1, MOST_JOBS, &settings->jobs, error)) &&
           parse_shard(options->shard, &plan->part, error);
}

static gboolean parse_engines(const char *list, workshop *shop, GError **error)
{
    shop->by_default = !list;
    g_auto(GStrv) items = list_split("--engines", list ? list : "all", error);
    const char *names[ENGINE_COUNT + 1] = {NULL};
    for (char **item = items; item && *item; item++) {
        gboolean is_all = g_ascii_strcasecmp(*item, "all") == 0;
        for (size_t i = 0; i < ENGINE_COUNT; i++) {
            names[i] = all_engines[i]->name;
            shop->wanted[i] |= is_all || engine_named(*item) == all_engines[i];
        }
        if (!is_all && !engine_named(*item))
            return fail_unknown(error, "engine", *item, names);
    }
    return items != NULL;
}

static build *build_once(workshop *shop, gboolean is_own, size_t index, GError **error)
{
    build **built = &shop->builds[is_own][index];
    if (*built)
        return *built;
    source_pool source = *shop->source;
    source.files = is_own ? source.files : (char *[]){NULL};
    g_autoptr(progress) bar = progress_new();
    progress_update(bar, 0, "compiling for %s", all_engines[index]->name);
    *built = build_engine(all_engines[index], &source, NULL, error);
    return *built && prove_sanitizer(*built, error) ? *built : NULL;
}

static target *new_target(workshop *shop, pool_origin origin, const char *name, const char *options,
                          const char *plugin, GError **error)
{
    g_autoptr(target) pool = g_new(target, 1);
    *pool = (target){origin,
                     g_strdup(name),
                     g_strdup(options),
                     plugin ? runtime_path(plugin) : NULL,
                     g_ptr_array_new(),
                     pool_facts_new()};
    for (size_t i = 0; i < ENGINE_COUNT; i++) {
        if (!shop->wanted[i] || (plugin && shop->by_default && all_engines[i]->needs_source))
            continue;
        build *built = build_once(shop, origin == POOL_OWN, i, error);
        if (!built)
            return NULL;
        g_ptr_array_add(pool->builds, built);
    }
    if (!describe_target(pool, error))
        return NULL;
    if (!pool->name)
        pool->name = pool->facts->name ? g_strdup(pool->facts->name)
                                       : g_path_get_basename(shop->source->files[0]);
    return g_steal_pointer(&pool);
}

static gboolean add_target(check_plan *plan, target *pool)
{
    if (pool)
        g_ptr_array_add(plan->targets, pool);
    return pool != NULL;
}

static gboolean add_listed(check_plan *plan, workshop *shop, const char *list, GError **error)
{
    g_autoptr(GPtrArray) chosen = select_pools(list, NULL, error);
    for (guint i = 0; chosen && i < chosen->len; i++) {
        const choice *pool = chosen->pdata[i];
        if (!add_target(plan, new_target(shop, pool->plugin ? POOL_PLUGIN : POOL_BUILT_IN,
                                         pool->name, pool->options, pool->plugin, error)))
            return FALSE;
    }
    return chosen != NULL;
}

static gboolean add_designs(check_plan *plan, workshop *shop, GError **error)
{
    for (size_t i = 0; pb_design_at(i); i++)
        if (!add_target(plan,
                        new_target(shop, POOL_BUILT_IN, pb_design_at(i)->name, "", NULL, error)))
            return FALSE;
    return TRUE;
}

/* The items of the list that name the user's pool are that pool with options. Without any, it comes
 * first as it is. */
static gboolean add_own_and_listed(check_plan *plan, workshop *shop, const char *list,
                                   GError **error)
{
    g_auto(GStrv) items = list ? list_split("--pools", list, error) : g_new0(char *, 1);
    g_autoptr(target) own = items ? new_target(shop, POOL_OWN, NULL, "", NULL, error) : NULL;
    if (!own)
        return FALSE;
    g_autoptr(GString) others = g_string_new("");
    for (char **item = items; *item; item++) {
        size_t length = strlen(own->name);
        const char *rest = g_ascii_strncasecmp(*item, own->name, length) ? "x" : *item + length;
        if (*rest && *rest != ':')
            g_string_append_printf(others, "%s%s", others->len ? "," : "", *item);
        else if (!add_target(plan, new_target(shop, POOL_OWN, own->name, rest + (*rest == ':'),
                                              NULL, error)))
            return FALSE;
    }
    if (!plan->targets->len)
        add_target(plan, g_steal_pointer(&own));
    return !others->len || add_listed(plan, shop, others->str, error);
}

/* Only a child knows the scenarios. */
static gboolean parse_scenarios(const char *list, check_plan *plan, GError **error)
{
    g_auto(GStrv) items = list_split("--scenarios", list, error);
    if (!items)
        return FALSE;
    const GPtrArray *known = ((const target *)plan->targets->pdata[0])->facts->scenarios;
    g_autofree const char **names = g_new0(const char *, known->len + 1);
    for (guint i = 0; i < known->len; i++)
        names[i] = known->pdata[i];
    for (char **item = items; *item && known->len; item++)
        if (!g_strv_contains(names, g_strdelimit(*item, "-", '_')))
            return fail_unknown(error, "scenario", *item, names);
    plan->settings.scenarios = plan->scenarios = g_strjoinv(",", items);
    return TRUE;
}

static gboolean add_targets(check_plan *plan, workshop *shop, const common_options *options,
                            GError **error)
{
    if (*plan->source->files)
        return add_own_and_listed(plan, shop, options->pools, error);
    if (options->source.files)
        return fail(error, EXIT_BAD_INPUT, "--source names only headers; give the C files");
    if (options->source.cflags || options->source.ldflags)
        return fail(error, EXIT_BAD_INPUT, "--cflags and --ldflags are for the files of --source");
    return options->pools ? add_listed(plan, shop, options->pools, error)
                          : add_designs(plan, shop, error);
}

check_plan *check_plan_new(const check_options *options, GError **error)
{
    g_autoptr(check_plan) plan = g_new0(check_plan, 1);
    plan->targets = g_ptr_array_new_with_free_func((GDestroyNotify)target_free);
    plan->builds = g_ptr_array_new_with_free_func((GDestroyNotify)build_free);
    workshop shop = {NULL};
    gboolean made =
        parse_settings(options, plan, error) && parse_engines(options->engines, &shop, error) &&
        (shop.source = plan->source = source_open(&options->common.source, NULL, error)) &&
        add_targets(plan, &shop, &options->common, error) &&
        (!options->scenarios || parse_scenarios(options->scenarios, plan, error));
    for (size_t i = 0; i < 2 * ENGINE_COUNT; i++)
        if (shop.builds[i % 2][i / 2])
            g_ptr_array_add(plan->builds, shop.builds[i % 2][i / 2]);
    return made ? g_steal_pointer(&plan) : NULL;
}

void check_plan_free(check_plan *plan)
{
    g_clear_pointer(&plan->source, source_free);
    g_ptr_array_unref(plan->targets);
    g_ptr_array_unref(plan->builds);
    g_free(plan->scenarios);
    g_free(plan);
}
