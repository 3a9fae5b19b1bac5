#include "cli/command.h"

#include "cli/run_options.h"
#include "measure/request.h"
#include "measure/rounds.h"
#include "measure/store.h"
#include "measure/summary.h"
#include "report/report.h"
#include "suite/suite.h"
#include "support/format.h"
#include "support/interrupt.h"
#include "support/terminal.h"

static results *plan_new_run(const run_options *options, GError **error)
{
    g_autoptr(results) run = run_options_plan(options, error);
    if (!run || !(run->folder = output_folder(options->common.out, "run", error)) ||
        !lock_folder(run->folder, error))
        return NULL;
    if (!store_holds_run(run->folder))
        return g_steal_pointer(&run);
    fail(error, EXIT_BAD_INPUT,
         "the folder '%s' already holds a run; choose another, or finish that one with --resume",
         run->folder);
    return NULL;
}

static gboolean check_same_machine(const results *run, GError **error)
{
    g_autoptr(machine) here = machine_here();
    for (unsigned i = 0; i < run->machines->len; i++) {
        g_auto(GStrv) differences = machine_differences(run->machines->pdata[i], here);
        g_autofree char *text = g_strjoinv("; ", differences);
        if (*text)
            return fail(error, EXIT_BAD_INPUT,
                        "cannot resume, since samples from unlike machines do not mix (%s)", text);
        const char *commit = ((const machine *)run->machines->pdata[i])->commit;
        if (!g_str_equal(commit, here->commit))
            return fail(error, EXIT_BAD_INPUT,
                        "cannot resume: the run began with the pools of commit %s, and this "
                        "poolbench is built from %s",
                        commit, here->commit);
    }
    return TRUE;
}

/* The user's pool is in the cache under a name that its content decides, so --source can put the
 * same one back, and never another. */
static gboolean check_same_pools(const results *run, const source_options *source, GError **error)
{
    g_autofree char *own = source->files ? source_build_plugin(source, NULL, error) : NULL;
    if (source->files && !own)
        return FALSE;
    for (unsigned i = 0; i < run->cells->len; i++) {
        const choice *pool = ((const cell *)run->cells->pdata[i])->pool;
        g_autofree char *path = pool->plugin ? plugin_path(pool->plugin) : NULL;
        if (path && !g_file_test(path, G_FILE_TEST_EXISTS))
            return fail(error, EXIT_BAD_INPUT,
                        "cannot resume without %s, the pool '%s'; if it is yours, give the same "
                        "--source options and files again",
                        path, pool->name);
        if (own && path && g_path_is_absolute(pool->plugin) && !g_str_equal(own, path))
            return fail(error, EXIT_BAD_INPUT,
                        "cannot resume: the pool '%s' has changed since the run began; leave out "
                        "--source to finish with the old one",
                        pool->name);
    }
    return TRUE;
}

static results *load_old_run(const run_options *options, GError **error)
{
    g_autoptr(results) run =
        lock_folder(options->resume, error) ? store_load(options->resume, error) : NULL;
    g_autofree char *writable = run ? output_folder(options->resume, "run", error) : NULL;
    if (!writable)
        return NULL;
    for (unsigned i = 0; i < run->cells->len; i++)
        cell_retry_if_failed(run->cells->pdata[i]);
    if (results_samples_left(run) > 0 &&
        (!check_same_machine(run, error) || !check_same_pools(run, &options->common.source, error)))
        return NULL;
    return g_steal_pointer(&run);
}

static void announce(const results *run)
{
    const machine *here = run->machines->pdata[0];
    unsigned cells = run->cells->len, left = results_samples_left(run);
    if (cells == 0)
        print_wrapped(0, "This shard has no cell: what is compared stays on one machine.");
    else
        print_wrapped(0, "%u cell%s, %u sample%s to take, on %u usable CPU%s (%s).", cells,
                      plural(cells), left, plural(left), here->usable_cpus,
                      plural(here->usable_cpus), here->cpu);
}

static void print_how_to_resume(const results *run)
{
    g_autofree char *command =
        shell_join((const char *const[]){"poolbench", "run", "--resume", run->folder, NULL});
    g_printerr("What was measured is saved. To finish the run: %s\n", command);
}

static gboolean conclude(results *run, GError **error)
{
    results_rank(run);
    suite_conclude(run);
    gboolean saved = store_end(run, run->folder, error);
    summary_print(run);
    suite_print(run);
    if (!saved || !report_folder(run->folder, error))
        return FALSE;
    g_print("\nResults: %s\nReport:  %s/report.html\n", run->folder, run->folder);
    return TRUE;
}

static exit_status carry_out(results *run, double budget_seconds)
{
    g_autoptr(GError) error = NULL;
    interrupt_defer();
    g_autoptr(journal) log = store_begin(run, run->folder, &error);
    if (!log)
        return print_error(error);
    announce(run);
    bool set_back = false;
    if (run_rounds(run, log, budget_seconds, &set_back, &error) && conclude(run, &error) &&
        set_back)
        fail(&error, EXIT_UNCHECKED, "some samples could not be taken");
    exit_status status = results_exit_status(run);
    exit_status trouble = error ? print_error(error) : EXIT_OK;
    if (results_samples_left(run) > 0 || trouble != EXIT_OK)
        print_how_to_resume(run);
    else if (status == EXIT_UNCHECKED)
        g_printerr("poolbench: could not check: no cell is ok, or one failed, which --resume tries "
                   "again\n");
    return status == EXIT_FINDING || trouble == EXIT_OK ? status : EXIT_UNCHECKED;
}

exit_status run_command(int argc, char **argv)
{
    g_auto(run_options) options = {0};
    g_autoptr(GError) error = NULL;
    if (!run_options_parse(&options, argc, argv, &error))
        return print_error(error);
    g_autoptr(results) run =
        options.resume ? load_old_run(&options, &error) : plan_new_run(&options, &error);
    return run ? carry_out(run, options.budget_seconds) : print_error(error);
}
