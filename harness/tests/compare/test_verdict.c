/* From times to verdicts and exit statuses. */
#include "compare/comparison.h"

#include <math.h>

#include "tests/unit.h"

static const judging_rules RULES = {.threshold = 0.03, .drift = 0.25, .confidence = 0.999};

/* How the new side's times relate to the old side's, which are 1 ms on `cores` cores. */
typedef struct shape {
    double wall, cpu;
    double wall_jitter, cpu_jitter;
    double cores;
} shape;

static contest *contest_of(shape times, int pairs)
{
    contest *made = contest_new(NULL, "work", "", 1);
    double old_cpu = 1e6 * (times.cores > 0 ? times.cores : 1);
    for (int i = 0; i < pairs; i++) {
        double swing = (i % 2 ? 1 : -1) * (1 + i % 5) / 5.0;
        contest_add(made, OLD, 1e6, old_cpu);
        contest_add(made, NEW, 1e6 * times.wall * exp(times.wall_jitter * swing),
                    old_cpu * times.cpu * exp(times.cpu_jitter * swing));
    }
    return made;
}

static change verdict_of(shape times, int pairs)
{
    g_autoptr(contest) judged = contest_of(times, pairs);
    contest_finish_pairs(judged, &RULES);
    return judged->verdict;
}

static void either_clock_can_show_a_slowdown(G_GNUC_UNUSED void **state)
{
    assert_int_equal(verdict_of((shape){1.1, 1}, 30), CHANGE_SLOWER);
    assert_int_equal(verdict_of((shape){1, 1.1}, 30), CHANGE_SLOWER);
    assert_int_equal(verdict_of((shape){1.1, 0.5}, 30), CHANGE_SLOWER);
    assert_int_equal(verdict_of((shape){1, 1.1, .wall_jitter = 0.5}, 30), CHANGE_SLOWER);
}

static void faster_wall_time_excuses_more_cpu_time(G_GNUC_UNUSED void **state)
{
    assert_int_equal(verdict_of((shape){0.6, 1.2}, 30), CHANGE_FASTER);
    assert_int_equal(verdict_of((shape){1, 0.5}, 30), CHANGE_FASTER);

    g_autoptr(contest) undecided = contest_of((shape){0.9, 1.2, .wall_jitter = 0.5}, 30);
    contest_judge_pairs(undecided, &RULES);
    assert_false(undecided->settled);
}

static void same_needs_both_clocks(G_GNUC_UNUSED void **state)
{
    assert_int_equal(verdict_of((shape){1.02, 1.02}, 30), CHANGE_SAME);
    assert_int_equal(verdict_of((shape){1, 1, .wall_jitter = 0.2}, 30), CHANGE_INCONCLUSIVE);
    assert_int_equal(verdict_of((shape){1, 1, .cpu_jitter = 0.2}, 30), CHANGE_INCONCLUSIVE);
    assert_int_equal(verdict_of((shape){1, 1, .cpu_jitter = 0.2, .cores = 0.01}, 30), CHANGE_SAME);
}

static void few_pairs_show_only_a_gross_slowdown(G_GNUC_UNUSED void **state)
{
    assert_int_equal(verdict_of((shape){100, 100}, 1), CHANGE_INCONCLUSIVE);
    assert_int_equal(verdict_of((shape){4, 4}, 2), CHANGE_SLOWER);
    assert_int_equal(verdict_of((shape){1.5, 1.5}, 3), CHANGE_INCONCLUSIVE);
    assert_int_equal(verdict_of((shape){1.5, 1.5}, 8), CHANGE_SLOWER);
}

static void separate_runs_allow_for_drift(G_GNUC_UNUSED void **state)
{
    g_autoptr(contest) drifted = contest_of((shape){1.2, 1.2}, 50);
    contest_judge_runs(drifted, &RULES);
    assert_int_equal(drifted->verdict, CHANGE_INCONCLUSIVE);
    assert_true(fabs(contest_visible_slowdown(drifted, &RULES) - (1.25 * 1.03 - 1)) < 1e-9);

    g_autoptr(contest) slower = contest_of((shape){1.3, 1.3}, 7);
    contest_judge_runs(slower, &RULES);
    assert_int_equal(slower->verdict, CHANGE_SLOWER);
}

/* Of a comparison with a cell that ended so, alone or beside one that is the same. */
static exit_status status_of(cell_status old, cell_status new, bool alone)
{
    g_autoptr(comparison) whole = comparison_new();
    whole->rules = RULES;
    contest *ended = contest_of((shape){1, 1}, 0);
    contest_record(ended, (cell_status[]){old, new}, (char *[]){NULL, NULL});
    g_ptr_array_add(whole->contests, ended);
    if (!alone)
        g_ptr_array_add(whole->contests, contest_of((shape){1, 1}, 30));
    for (guint i = 0; i < whole->contests->len; i++)
        contest_finish_pairs(whole->contests->pdata[i], &RULES);
    return comparison_status(whole);
}

static void checking_nothing_is_no_pass(G_GNUC_UNUSED void **state)
{
    assert_int_equal(status_of(CELL_OK, CELL_OK, true), EXIT_UNCHECKED);
    assert_int_equal(status_of(CELL_CRASHED, CELL_OK, true), EXIT_UNCHECKED);
    assert_int_equal(status_of(CELL_OK, CELL_UNSUPPORTED, true), EXIT_BAD_INPUT);
    assert_int_equal(status_of(CELL_OK, CELL_FAILED, false), EXIT_UNCHECKED);
    assert_int_equal(status_of(CELL_CRASHED, CELL_OK, false), EXIT_OK);
    assert_int_equal(status_of(CELL_OK, CELL_UNSUPPORTED, false), EXIT_OK);
    assert_int_equal(status_of(CELL_WRONG, CELL_WRONG, false), EXIT_FINDING);
    assert_int_equal(status_of(CELL_UNSUPPORTED, CELL_TIMEOUT, true), EXIT_FINDING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(either_clock_can_show_a_slowdown),
        cmocka_unit_test(faster_wall_time_excuses_more_cpu_time),
        cmocka_unit_test(same_needs_both_clocks),
        cmocka_unit_test(few_pairs_show_only_a_gross_slowdown),
        cmocka_unit_test(separate_runs_allow_for_drift),
        cmocka_unit_test(checking_nothing_is_no_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
