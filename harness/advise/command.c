/* `poolbench advise`: its options, and the steps from a trace to an answer. */
#include "advise/command.h"

#include "advise/advice.h"
#include "advise/summary.h"
#include "measure/selection.h"
#include "report/report.h"
#include "support/arguments.h"
#include "support/terminal.h"

#include <math.h>

#define DEFAULT_BUDGET "60"
#define LOAD_THAT_FITS 0.7 /* of the CPUs: queues grow steeply beyond it */

typedef struct request {
    common_options common;
    trace_options reading;
    char *goal, *speed, *budget;
    gboolean dry_run;
    const char *path;
} request;

static void request_clear(request *asked)
{
    common_options_clear(&asked->common);
    g_strfreev(asked->reading.columns);
    g_free(asked->reading.decimal);
    g_free(asked->goal);
    g_free(asked->speed);
    g_free(asked->budget);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(request, request_clear)

static gboolean read_request(request *asked, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        {"goal", 0, 0, G_OPTION_ARG_FILENAME, &asked->goal,
         "throughput, p99 or cpu (default: p99; throughput for a batch)", "GOAL"},
        {"speed", 0, 0, G_OPTION_ARG_FILENAME, &asked->speed, "Scale the arrival rate (default: 1)",
         "FACTOR"},
        {"budget", 0, 0, G_OPTION_ARG_FILENAME, &asked->budget,
         "Time for all replays (default: " DEFAULT_BUDGET ")", "SECONDS"},
        {"column", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &asked->reading.columns,
         "Read a column of another name, as in cpu=duration_ms or cpu=took:ms", "ROLE=NAME"},
        {"decimal", 0, 0, G_OPTION_ARG_FILENAME, &asked->reading.decimal,
         "The decimal mark, if the file leaves it in doubt", "point|comma"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &asked->dry_run, "Only print what was understood"},
        {NULL},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("TRACE");
    g_option_context_set_summary(
        context,
        "Replays a trace of your tasks on each design and size, and says which to use.\n"
        "TRACE is Chrome trace JSON, or CSV with the columns arrival and cpu, and optionally\n"
        "blocked, id, parent and priority. Units go in the header (cpu_us) or on the values.");
    g_option_context_set_description(
        context, "Examples:\n"
                 "  poolbench advise trace.csv\n"
                 "  poolbench advise trace.csv --dry-run --column cpu=duration_ms\n"
                 "  poolbench advise trace.csv --goal cpu --speed 2 --source my_pool.c\n");
    if (!common_options_parse(&asked->common, TAKES_POOLS | TAKES_WORKERS, context, entries, 1,
                              &argc, &argv, error))
        return FALSE;
    asked->path = argc > 1 ? argv[1] : NULL;
    return asked->path ||
           fail(error, EXIT_BAD_INPUT, "advise needs a trace: poolbench advise TRACE.csv");
}

static gboolean read_settings(const request *asked, advice *answer, double *budget, GError **error)
{
    static const pb_option speed = {"--speed", PB_OPTION_REAL, 1e-6, 1e6};
    pb_value value = {.real = 1};
    if (asked->speed &&
        pb_option_parse(&speed, asked->speed, strlen(asked->speed), &value) != PB_OK)
        return fail(error, EXIT_BAD_INPUT, "%s", pb_last_error());
    answer->speed = value.real;
    for (answer->aim = 0;
         asked->goal && g_ascii_strcasecmp(asked->goal, goal_names[answer->aim]) != 0;) {
        if (!goal_names[++answer->aim])
            return fail_unknown(error, "goal", asked->goal, goal_names);
    }
    return parse_seconds("--budget", asked->budget ? asked->budget : DEFAULT_BUDGET, budget, error);
}

/* Past the machine's capacity, latency measures only the length of the replay. */
static gboolean check_load(const advice *answer, GError **error)
{
    double load = trace_load(answer->work, answer->speed), cpus = pb_usable_cpus();
    if (answer->aim == GOAL_THROUGHPUT || answer->work->is_batch || load <= cpus)
        return TRUE;
    double fitting = LOAD_THAT_FITS * cpus * answer->speed / load;
    double digit = pow(10, floor(log10(fitting)) - 1);
    return fail(error, EXIT_UNCHECKED,
                "no advice on latency or CPU: the trace offers %.3g CPUs of work, and this machine "
                "has %.0f. --speed %g fits; --goal throughput works at any speed",
                load, cpus, floor(fitting / digit) * digit);
}

/* Every design that is a pool: it has workers, keeps to their number, and drops nothing. */
static char *default_pools(void)
{
    GString *list = g_string_new(NULL);
    const pb_backend *design;
    for (size_t i = 0; (design = pb_design_at(i)); i++) {
        if (!(design->lacks & PB_LACKS_WORKER_LIMIT) && !(design->traits & PB_TRAIT_DROPS_TASKS))
            g_string_append_printf(list, "%s%s", list->len ? "," : "", design->name);
    }
    return g_string_free(list, FALSE);
}

static exit_status status_of(const tournament *contest)
{
    bool unchecked = !contest->winner;
    for (guint i = 0; i < contest->candidates->len; i++) {
        cell_status status = ((candidate *)contest->candidates->pdata[i])->place->status;
        if (cell_status_is_finding(status))
            return EXIT_FINDING;
        unchecked |= status == CELL_FAILED;
    }
    return unchecked ? EXIT_UNCHECKED : EXIT_OK;
}

static exit_status conclude(const advice *answer, const char *folder)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) stored = advice_to_json(answer);
    exit_status status = answer->flood_fault ? EXIT_FINDING : status_of(&answer->contest);
    advice_print(answer);
    if (write_json(folder, "advice.json", stored, &error) && report_folder(folder, &error)) {
        print_wrapped(0, "Wrote advice.json and report.html in %s", folder);
        return status;
    }
    exit_status unsaved = print_error(error);
    return status == EXIT_FINDING ? status : unsaved;
}

static exit_status give_advice(const request *asked, advice *answer, double budget)
{
    g_autoptr(GError) error = NULL;
    const common_options *options = &asked->common;
    g_autofree char *own =
        options->source.files ? source_build_plugin(&options->source, NULL, &error) : NULL;
    g_autofree char *designs = default_pools();
    g_autoptr(GPtrArray) pools =
        error ? NULL : select_pools(options->pools ? options->pools : designs, own, &error);
    g_autoptr(GArray) sizes = !pools ? NULL
                              : options->workers
                                  ? select_workers(options->workers, &error)
                                  : advice_sizes(answer->work, answer->aim, answer->speed);
    g_autofree char *folder =
        sizes && check_load(answer, &error) ? output_folder(options->out, "advise", &error) : NULL;
    answer->own_plugin = own;
    if (!folder || !lock_folder(folder, &error) ||
        !advice_measure(answer, pools, sizes, budget, folder, &error))
        return print_error(error);
    return conclude(answer, folder);
}

exit_status advise_command(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(request) asked = {0};
    g_auto(advice) answer = {0};
    double budget = 0;
    if (!read_request(&asked, argc, argv, &error) ||
        !read_settings(&asked, &answer, &budget, &error))
        return print_error(error);
    g_autoptr(trace) work = trace_read(asked.path, &asked.reading, &error);
    if (!work)
        return print_error(error);
    trace_summary_print(work, answer.speed);
    if (asked.dry_run)
        return EXIT_OK;
    answer.work = work;
    if (!asked.goal)
        answer.aim = work->is_batch && work->urgent_tasks == 0 ? GOAL_THROUGHPUT : GOAL_P99;
    return give_advice(&asked, &answer, budget);
}
