/* The table of commands, and what all of them need from the process. */
#include "advise/command.h"
#include "cli/command.h"
#include "compare/command.h"
#include "report/command.h"
#include "support/arguments.h"
#include "support/interrupt.h"
#include "support/memory.h"
#include "support/table.h"
#include "verify/command.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

typedef struct command {
    const char *name;
    exit_status (*run)(int argc, char **argv);
    const char *summary;
} command;

static const command commands[] = {
    {"list", list_command, "Show the pools, workloads and suites, with their options"},
    {"run", run_command, "Time pools on workloads, and chart the results"},
    {"verify", verify_command, "Look for races, lost wake-ups and hangs, and replay them"},
    {"compare", compare_command, "Say whether one pool, file or run is slower than another"},
    {"report", report_command, "Write the report and charts from stored results, merging shards"},
    {"advise", advise_command, "Replay a trace of your tasks, and say which pool and size to use"},
    {"new", new_command, "Write an adapter for your own pool"},
    {"mutate", mutate_command, "Weaken a pool step by step, and see whether verify notices"},
    {NULL},
};

static void print_help(void)
{
    g_print("Usage: poolbench COMMAND [OPTION...]\n\nBenchmark and verify thread pools.\n\n");
    g_autoptr(table) rows = table_new();
    table_column(rows, "", COLUMN_TEXT);
    table_column(rows, "", COLUMN_TEXT);
    for (const command *row = commands; row->name; row++) {
        table_cell(rows, "  %s", row->name);
        table_cell(rows, "%s", row->summary);
    }
    table_print(rows);
    g_print("\nExamples:\n"
            "  poolbench run\n"
            "  poolbench run --pools ring,tbb --workloads fib:n=30 --workers 1,2\n"
            "  poolbench verify --source my_pool.c\n"
            "  poolbench compare ring work-stealing\n\n"
            "Exit status: 0 all is well, 1 a finding, 2 bad input, 3 could not check.\n"
            "'poolbench COMMAND --help' has each command's options; 'poolbench --version' the "
            "version.\n");
}

static exit_status run_named(int argc, char **argv)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const command *row = commands; row->name; row++) {
        if (g_str_equal(row->name, argv[0])) {
            g_autofree char *title = g_strconcat("poolbench ", row->name, NULL);
            g_set_prgname(title);
            return row->run(argc, argv);
        }
        g_ptr_array_add(names, (char *)row->name);
    }
    g_ptr_array_add(names, NULL);
    g_autoptr(GError) error = NULL;
    fail_unknown(&error, "command", argv[0], (const char *const *)names->pdata);
    return print_error(error);
}

static exit_status dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help();
        return EXIT_BAD_INPUT;
    }
    if (g_str_equal(argv[1], "--version")) {
        g_print("poolbench " POOLBENCH_VERSION "\n");
        return EXIT_OK;
    }
    if (!g_strv_contains((const char *const[]){"help", "--help", "-h", NULL}, argv[1]))
        return run_named(argc - 1, argv + 1);
    if (argc > 2)
        return run_named(2, (char *[]){argv[2], "--help", NULL});
    print_help();
    return EXIT_OK;
}

static int output_errno;

static void print_and_note_failure(const char *text)
{
    if (fputs(text, stdout) == EOF || fflush(stdout) == EOF)
        output_errno = errno;
}

static void prepare_process(void)
{
    memory_exit_when_out();
    /* Text is UTF-8 and numbers have a decimal point, whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    /* A closed pipe or a file size limit must not cost the results: let the write fail. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    g_set_print_handler(print_and_note_failure);
    /* A results file must never take the number of a closed standard stream. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

int main(int argc, char **argv)
{
    prepare_process();
    command_line_remember(argv);
    exit_status status = dispatch(argc, argv);
    print_and_note_failure("");
    interrupt_deliver();
    if (output_errno == 0 || output_errno == EPIPE)
        return (int)status;
    g_printerr("poolbench: cannot write to standard output: %s\n", g_strerror(output_errno));
    return (int)(status == EXIT_OK ? EXIT_UNCHECKED : status);
}
