#include "support/arguments.h"
#include "support/child.h"
#include "support/format.h"
#include "support/table.h"
#include "support/terminal.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdint.h>

#include "tests/unit.h"

#define SHELL(script) ((const char *const[]){"sh", "-c", script, NULL})

static void child_keeps_its_streams_apart(void **state)
{
    (void)state;
    g_autoptr(child_result) result =
        child_run(&(child_spec){.argv = SHELL("cat; echo $WORD >&2; echo answer >&3; exit 7"),
                                .environment = (const char *const[]){"WORD=a=b", NULL},
                                .input = "question"},
                  NULL);
    assert_int_equal(result->end, CHILD_EXITED);
    assert_int_equal(result->code, 7);
    assert_string_equal(result->out->str, "question");
    assert_string_equal(result->err->str, "a=b\n");
    assert_string_equal(result->report->str, "answer\n");
}

static void child_takes_its_descendants_along(void **state)
{
    (void)state;
    g_autoptr(child_result) result =
        child_run(&(child_spec){.argv = SHELL("sleep 1000 & echo $!; kill -SEGV $$")}, NULL);
    assert_int_equal(result->end, CHILD_SIGNALLED);
    assert_int_equal(result->code, SIGSEGV);
    assert_int_equal(kill((pid_t)strtol(result->out->str, NULL, 10), 0), -1);
    assert_int_equal(errno, ESRCH);
}

static void watchdog_tells_a_hang_from_slow_progress(void **state)
{
    (void)state;
    const struct {
        const char *script;
        double stall_seconds;
        child_end end;
    } cases[] = {
        {"sleep 1000", 0.5, CHILD_STALLED}, /* though it passes the limit first */
        {"yes", 0.5, CHILD_STALLED},        /* printing is no progress */
        {"while sleep 0.05; do echo >&3; done", 60, CHILD_OVER_LIMIT},
        {"sleep 1000", 0, CHILD_OVER_LIMIT},
    };
    g_autoptr(child_set) set = child_set_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        child_spec spec = {.argv = SHELL(cases[i].script),
                           .stall_seconds = cases[i].stall_seconds,
                           .limit_seconds = 0.1};
        assert_true(child_set_start(set, &spec, GSIZE_TO_POINTER(i), NULL));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        void *tag;
        g_autoptr(child_result) result = child_set_wait(set, INFINITY, &tag);
        assert_int_equal(result->end, cases[GPOINTER_TO_SIZE(tag)].end);
        assert_true(result->out->len <= CHILD_OUTPUT_LIMIT);
    }
    assert_null(child_set_wait(set, INFINITY, NULL));
}

static void missing_program_could_not_be_checked(void **state)
{
    (void)state;
    g_autoptr(GError) error = NULL;
    assert_null(
        child_run(&(child_spec){.argv = (const char *const[]){"no-such-tool", NULL}}, &error));
    assert_int_equal(error->code, EXIT_UNCHECKED);
    assert_non_null(strstr(error->message, "no-such-tool"));
}

static void numbers_keep_three_digits(void **state)
{
    (void)state;
    assert_string_equal(format_count(999.4).text, "999");
    assert_string_equal(format_count(999.6).text, "1k");
    assert_string_equal(format_count(4561234).text, "4.56M");
    assert_string_equal(format_duration(1250000).text, "1.25 ms");
    assert_string_equal(format_duration(7.2e12).text, "7200 s");
    assert_string_equal(format_bytes(1010).text, "1010 B");
    assert_string_equal(format_percent(0.1234).text, "12.3%");
    assert_string_equal(format_number(NAN).text, "-");
}

static void table_drops_columns_and_then_wraps(void **state)
{
    (void)state;
    g_autoptr(table) rows = table_new();
    table_column(rows, "name", COLUMN_TEXT);
    table_column(rows, "n", COLUMN_NUMBER);
    table_column(rows, "note", COLUMN_OPTIONAL);
    table_cell(rows, "elastic:core=2");
    table_cell(rows, "100");
    table_cell(rows, "a\033b");
    table_cell(rows, "池é");
    table_cell(rows, "1");
    table_end_row(rows);
    g_autofree char *wide = table_render(rows, 25), *narrow = table_render(rows, 14);
    assert_string_equal(wide, "name              n  note\n"
                              "elastic:core=2  100  a b\n"
                              "池é               1\n");
    assert_string_equal(narrow, "name         n\n"
                                "elastic    100\n"
                                ":core=2\n"
                                "池é          1\n");
}

static void shell_words_come_back_the_same(void **state)
{
    (void)state;
    const char *const words[] = {"run", "a b", "it's", "$HOME", "", "cpu:grain=1us,empty", NULL};
    g_autofree char *line = shell_join(words);
    g_auto(GStrv) parsed = NULL;
    assert_true(g_shell_parse_argv(line, NULL, &parsed, NULL));
    assert_true(g_strv_equal(words, (const char *const *)parsed));
    assert_non_null(strstr(line, "'$HOME' '' cpu:grain=1us,empty"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(child_keeps_its_streams_apart),
        cmocka_unit_test(child_takes_its_descendants_along),
        cmocka_unit_test(watchdog_tells_a_hang_from_slow_progress),
        cmocka_unit_test(missing_program_could_not_be_checked),
        cmocka_unit_test(numbers_keep_three_digits),
        cmocka_unit_test(table_drops_columns_and_then_wraps),
        cmocka_unit_test(shell_words_come_back_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
