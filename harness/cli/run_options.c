#include "cli/run_options.h"

#include "suite/suite.h"

#include <math.h>

/* Below this, starting a process on a busy machine would pass for a hang. */
#define SHORTEST_WATCHDOG_SECONDS 0.1

static const char description[] =
    "A LIST is comma-separated, and 'all' names everything. 'poolbench list' has the names.\n"
    "Default pools: " DEFAULT_POOLS "\n"
    "Default workloads: " DEFAULT_WORKLOADS "\n"
    "Default workers: 1, half of the usable CPUs, and all of them\n\n"
    "Examples:\n"
    "  poolbench run\n"
    "  poolbench run --pools ring,elastic:core=2:max=5 --workloads cpu:grain=1us:tasks=5000\n"
    "  poolbench run --source my_pool.c --pools ring,tbb --workers 1-4 --out results/mine\n"
    "  poolbench run --suite ordered-remove\n"
    "  poolbench run --resume results/mine";

static gboolean check_resume(const run_options *options, GError **error)
{
    const common_options *common = &options->common;
    if (options->resume &&
        (common->pools || common->workloads || common->workers || common->out || options->suite ||
         options->samples || options->sample_time || options->watchdog || options->limit ||
         options->shard || options->timeline))
        return fail(error, EXIT_BAD_INPUT,
                    "--resume finishes the stored plan in its own folder, so it goes only with "
                    "--budget and the --source options");
    return TRUE;
}

static gboolean override_seconds(const char *what, const char *text, double *seconds,
                                 GError **error)
{
    return !text || parse_seconds(what, text, seconds, error);
}

gboolean run_options_parse(run_options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        {"suite", 0, 0, G_OPTION_ARG_FILENAME, &options->suite, "Run an experiment", "NAME|FILE"},
        {"samples", 0, 0, G_OPTION_ARG_STRING, &options->samples,
         "Fresh processes a cell (" G_STRINGIFY(DEFAULT_SAMPLES) ")", "N"},
        {"sample-time", 0, 0, G_OPTION_ARG_STRING, &options->sample_time,
         "Timed work in each (0.04)", "SECONDS"},
        {"watchdog", 0, 0, G_OPTION_ARG_STRING, &options->watchdog,
         "No task done for this long is a timeout (5)", "SECONDS"},
        {"limit", 0, 0, G_OPTION_ARG_STRING, &options->limit, "A longer sample is too-slow (20)",
         "SECONDS"},
        {"budget", 0, 0, G_OPTION_ARG_STRING, &options->budget, "Start no sample after this long",
         "SECONDS"},
        {"timeline", 0, 0, G_OPTION_ARG_NONE, &options->timeline,
         "Record which worker ran which task when", NULL},
        {"shard", 0, 0, G_OPTION_ARG_STRING, &options->shard, "Run part I of N of the plan", "I/N"},
        {"resume", 0, 0, G_OPTION_ARG_FILENAME, &options->resume, "Finish a run that was cut short",
         "DIR"},
        {NULL},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, "Time pools on workloads, and chart the results.");
    g_option_context_set_description(context, description);
    options->budget_seconds = INFINITY;
    return common_options_parse(&options->common, TAKES_POOLS | TAKES_WORKLOADS | TAKES_WORKERS,
                                context, entries, 0, &argc, &argv, error) &&
           check_resume(options, error) &&
           override_seconds("--budget", options->budget, &options->budget_seconds, error);
}

void run_options_clear(run_options *options)
{
    common_options_clear(&options->common);
    char *texts[] = {options->suite, options->samples, options->sample_time, options->watchdog,
                     options->limit, options->shard,   options->budget,      options->resume};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}

static gboolean plan_workload(results *run, const choice *workload, const GPtrArray *pools,
                              const GArray *workers, GError **error)
{
    for (unsigned w = 0; w < workers->len; w++)
        for (unsigned p = 0; p < pools->len; p++)
            if (!results_plan_cell(run, pools->pdata[p], workload,
                                   g_array_index(workers, unsigned, w), error))
                return FALSE;
    return TRUE;
}

static gboolean plan_lists(const common_options *lists, const char *own, results *run,
                           GError **error)
{
    g_autoptr(GArray) workers = select_workers(lists->workers, error);
    g_autoptr(GPtrArray) workloads = workers ? select_workloads(lists->workloads, error) : NULL;
    g_autoptr(GPtrArray) pools = workloads ? select_pools(lists->pools, own, error) : NULL;
    if (!pools)
        return FALSE;
    for (unsigned i = 0; i < workloads->len; i++)
        if (!plan_workload(run, workloads->pdata[i], pools, workers, error))
            return FALSE;
    return TRUE;
}

static gboolean apply_overrides(const run_options *options, results *run, GError **error)
{
    run->timeline |= options->timeline;
    sampling *how = &run->how;
    if (!override_seconds("--sample-time", options->sample_time, &how->timed_seconds, error) ||
        !override_seconds("--limit", options->limit, &how->limit_seconds, error) ||
        !override_seconds("--watchdog", options->watchdog, &how->watchdog_seconds, error))
        return FALSE;
    if (how->watchdog_seconds < SHORTEST_WATCHDOG_SECONDS)
        return fail(error, EXIT_BAD_INPUT, "--watchdog: the least is %g seconds",
                    SHORTEST_WATCHDOG_SECONDS);
    how->warm_up_seconds = options->sample_time ? how->timed_seconds / 4 : how->warm_up_seconds;
    return !options->samples ||
           parse_count("--samples", options->samples, 1, MOST_SAMPLES, &run->samples, error);
}

results *run_options_plan(const run_options *options, GError **error)
{
    const common_options *lists = &options->common;
    g_autoptr(results) run = results_new();
    g_autofree char *own = NULL;
    shard part;
    if (!parse_shard(options->shard, &part, error) ||
        (lists->source.files &&
         (!(own = source_build_plugin(&lists->source, NULL, error)) ||
          !machine_record_source(run->machines->pdata[0], &lists->source, error))))
        return NULL;
    gboolean planned = options->suite ? suite_plan(options->suite, lists, own, run, error)
                                      : plan_lists(lists, own, run, error);
    if (!planned || !apply_overrides(options, run, error))
        return NULL;
    results_keep_shard(run, part);
    return g_steal_pointer(&run);
}
