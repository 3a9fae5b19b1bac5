/* `poolbench compare`. The manual is docs/compare.md. */
#include "compare/command.h"

#include "compare/live.h"
#include "compare/output.h"
#include "compare/sides.h"
#include "compare/stored.h"
#include "support/interrupt.h"
#include "support/terminal.h"

#include <math.h>

#define DEFAULT_BUDGET "30"
#define DEFAULT_THRESHOLD "3"
#define DEFAULT_DRIFT "25"

/* Kept back from the budget for writing the report, unless that is more than a twentieth of it. */
static const double REPORT_SECONDS = 0.3;

static const char SUMMARY[] =
    "Says whether NEW is slower than OLD. A side is a pool with options, a C file with an\n"
    "adapter, or a results folder.";

static const char EXAMPLES[] =
    "Examples:\n"
    "  poolbench compare work-stealing work-stealing:lifo=off\n"
    "  poolbench compare old.c new.c --workloads cpu:grain=1us --workers 2 --budget 10\n"
    "  poolbench compare --against origin/main --source pool.c --source adapter.c\n"
    "  poolbench compare results/monday results/tuesday\n\n"
    "Exit status: 0 no regression, 1 a cell is slower or NEW failed, 2 bad input or no cell\n"
    "in common, 3 could not check.\n";

typedef struct request {
    common_options common;
    char *against, *budget, *threshold, *drift;
    gboolean require_decision, fail_fast;
    char *operands[SIDES];
} request;

static void request_clear(request *asked)
{
    common_options_clear(&asked->common);
    g_free(asked->against);
    g_free(asked->budget);
    g_free(asked->threshold);
    g_free(asked->drift);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(request, request_clear)

static gboolean read_request(request *asked, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        {"against", 0, 0, G_OPTION_ARG_FILENAME, &asked->against,
         "In the place of the sides: the pool of --source at this revision, and now", "GIT_REF"},
        {"budget", 0, 0, G_OPTION_ARG_STRING, &asked->budget,
         "The most time to take, compiling aside (default: " DEFAULT_BUDGET ")", "SECONDS"},
        {"threshold", 0, 0, G_OPTION_ARG_STRING, &asked->threshold,
         "Times this close are the same (default: " DEFAULT_THRESHOLD ")", "PERCENT"},
        {"drift", 0, 0, G_OPTION_ARG_STRING, &asked->drift,
         "How far the machine may move between stored runs (default: " DEFAULT_DRIFT ")",
         "PERCENT"},
        {"require-decision", 0, 0, G_OPTION_ARG_NONE, &asked->require_decision,
         "Exit 3 if a cell is inconclusive", NULL},
        {"fail-fast", 0, 0, G_OPTION_ARG_NONE, &asked->fail_fast,
         "Stop at the first cell that is slower or has failed", NULL},
        {NULL}};
    g_autoptr(GOptionContext) context = g_option_context_new("OLD NEW");
    g_option_context_set_summary(context, SUMMARY);
    g_option_context_set_description(context, EXAMPLES);
    if (!common_options_parse(&asked->common, TAKES_WORKLOADS | TAKES_WORKERS, context, entries,
                              SIDES, &argc, &argv, error))
        return FALSE;
    for (int i = 1; i < argc; i++)
        asked->operands[i - 1] = argv[i];

    if (asked->against && asked->operands[OLD])
        return fail(error, EXIT_BAD_INPUT,
                    "--against takes no sides; name your files with --source");
    if (asked->against && !asked->common.source.files)
        return fail(error, EXIT_BAD_INPUT, "--against needs your pool's files: add --source FILE");
    if (!asked->against && !asked->operands[OLD])
        return fail(error, EXIT_BAD_INPUT,
                    "compare needs two sides, OLD and NEW, or --against GIT_REF with --source");
    return TRUE;
}

static gboolean parse_percent(comparison *whole, const char *what, const char *text,
                              double *fraction, GError **error)
{
    char *end = NULL;
    double percent = g_ascii_strtod(text, &end);
    if (end == text || (*end && !g_str_equal(end, "%")) || !(percent >= 0 && percent <= 1e6))
        return fail(error, EXIT_BAD_INPUT, "%s: '%s' is not a percentage, such as 5 or 2.5%%", what,
                    text);
    if (percent > 0 && percent < 1 && !*end)
        comparison_note(whole, "%s %s means %s%%, and not %g%%.", what, text, text, percent * 100);
    *fraction = percent / 100;
    return TRUE;
}

static gboolean set_rules(comparison *whole, const request *asked, GError **error)
{
    whole->require_decision = asked->require_decision;
    whole->fail_fast = asked->fail_fast;
    double budget = 0;
    if (!parse_seconds("--budget", asked->budget ? asked->budget : DEFAULT_BUDGET, &budget, error))
        return FALSE;
    whole->budget_seconds = budget - fmin(REPORT_SECONDS, budget / 20);
    return parse_percent(whole, "--threshold",
                         asked->threshold ? asked->threshold : DEFAULT_THRESHOLD,
                         &whole->rules.threshold, error) &&
           parse_percent(whole, "--drift", asked->drift ? asked->drift : DEFAULT_DRIFT,
                         &whole->rules.drift, error);
}

/* Plans, and only then makes the folder, so that bad input leaves nothing behind. */
static char *run_comparison(comparison *whole, const common_options *options, GError **error)
{
    g_autoptr(live_plan) live = NULL;
    g_autoptr(stored_plan) stored = NULL;
    if (comparison_is_interleaved(whole))
        live = live_plan_new(whole, options, error);
    else
        stored = stored_plan_new(whole, options, error);
    g_autofree char *folder = live || stored ? output_folder(options->out, "compare", error) : NULL;
    if (!folder || !lock_folder(folder, error))
        return NULL;

    interrupt_defer();
    if (live)
        live_run(live);
    else
        stored_run(stored);
    return g_steal_pointer(&folder);
}

static exit_status conclude(const comparison *whole, const char *folder)
{
    g_autoptr(GError) error = NULL;
    exit_status status = comparison_status(whole);
    output_print(whole);
    if (output_save(whole, folder, &error)) {
        print_wrapped(0, "Wrote compare.md, compare.json and report.html in %s", folder);
        return status;
    }
    exit_status unsaved = print_error(error);
    return status == EXIT_FINDING ? status : unsaved;
}

exit_status compare_command(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(request) asked = {0};
    g_autoptr(comparison) whole = comparison_new();
    if (!read_request(&asked, argc, argv, &error) || !set_rules(whole, &asked, &error))
        return print_error(error);

    const source_options *source = &asked.common.source;
    g_autoptr(revision) past =
        asked.against ? sides_from_revision(whole, asked.against, source, &error) : NULL;
    if (asked.against ? !past : !sides_from_operands(whole, asked.operands, source, &error))
        return print_error(error);

    g_autofree char *folder = run_comparison(whole, &asked.common, &error);
    return folder ? conclude(whole, folder) : print_error(error);
}
