/* The verdicts and the schedule together, on a simulated machine with a simulated clock. */
#include "compare/schedule.h"
#include "tests/analyze/noise.h"

#include <math.h>

#include "tests/unit.h"

enum { CELLS = 12, TRIALS = 100 };
static const double BUDGET = 10;
static const double PAIR_SECONDS = 0.04;

/* In one cell the new side takes `slowdown` times as long; the others are unchanged. */
static bool gate_fires(noise *source, double threshold, double slowdown)
{
    judging_rules rules = {threshold, 0.25, confidence_for_cells(CELLS)};
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)contest_free);
    for (int i = 0; i < CELLS; i++)
        g_ptr_array_add(cells, contest_new(NULL, "work", "", 1));

    guint index = 0;
    for (int pairs = 0; schedule_next(cells, BUDGET - pairs * PAIR_SECONDS, &index); pairs++) {
        contest *cell = cells->pdata[index];
        side first = g_rand_boolean(source->random) ? OLD : NEW;
        for (side turn = 0; turn < SIDES; turn++) {
            side which = turn ^ first;
            double time = noise_next(source) * (which == NEW && index == 5 ? slowdown : 1);
            contest_add(cell, which, time, time);
        }
        cell->attempts++;
        cell->seconds += PAIR_SECONDS;
        contest_judge_pairs(cell, &rules);
    }

    bool fired = false;
    for (int i = 0; i < CELLS; i++) {
        contest *cell = cells->pdata[i];
        contest_finish_pairs(cell, &rules);
        fired |= cell->verdict == CHANGE_SLOWER;
    }
    return fired;
}

static int alarms(noise_kind kind, double threshold, double slowdown)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    noise source = {kind, 0.03, random};
    int fired = 0;
    for (int i = 0; i < TRIALS; i++)
        fired += gate_fires(&source, threshold, slowdown);
    print_message("%-12s threshold %.2f, slowdown %.2f: %d alarms in %d\n", noise_name(kind),
                  threshold, slowdown, fired, TRIALS);
    return fired;
}

static void identical_sides_pass_even_without_a_threshold(G_GNUC_UNUSED void **state)
{
    for (noise_kind kind = 0; kind < NOISE_KINDS; kind++)
        assert_in_range(alarms(kind, 0, 1), 0, 1);
}

static void ten_percent_in_one_cell_is_caught(G_GNUC_UNUSED void **state)
{
    for (noise_kind kind = 0; kind < NOISE_KINDS; kind++)
        assert_in_range(alarms(kind, 0.03, 1.1), 90, TRIALS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identical_sides_pass_even_without_a_threshold),
        cmocka_unit_test(ten_percent_in_one_cell_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
