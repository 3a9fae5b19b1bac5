/* Findings and charts, from made-up samples whose answers are known. */
#include "report/chart.h"
#include "suite/suite.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "tests/unit.h"

#define HEAD "[suite]\nquestion = Why?\n[sweep]\nworkers = 1\npools = ring, array, linked\n"
#define ONE_STEP HEAD "workloads = cpu\n"
#define GRAINS HEAD "workloads = cpu\nvary.grain = 1us, 100us, 10us, 1ms\n"
#define FINDING "[finding]\nclaim = So.\n"
#define TIME "metric = wall_ns\n"

/* The wall time of a cell whose workload has that grain; NaN for a crash. */
typedef double model(const char *pool, double grain_ns);

static double flat(const char *pool, double grain_ns)
{
    (void)grain_ns;
    return g_str_equal(pool, "array") ? 3000 : 1000;
}

/* `ring` has no overhead, `array` has 10 us, and `linked` crashes. */
static double overhead(const char *pool, double grain_ns)
{
    return g_str_equal(pool, "linked") ? NAN : grain_ns + (g_str_equal(pool, "array") ? 1e4 : 0);
}

static double grain_of(const cell *target)
{
    const char *grain = strstr(target->workload->options, "grain=");
    char *unit;
    double number = grain ? g_ascii_strtod(grain + strlen("grain="), &unit) : 0;
    return grain ? number * (*unit == 'u' ? 1e3 : 1e6) : 0;
}

/* Samples are 1% apart, round the model's value. */
static void make_up_samples(cell *target, model *wall, unsigned count)
{
    double middle = wall(target->pool->name, grain_of(target));
    for (unsigned i = 0; i < count; i++) {
        sample *taken = g_new(sample, 1);
        double ns = middle * (1 + 0.01 * (i - (count - 1) / 2.0));
        *taken = isnan(ns) ? (sample){.status = CELL_CRASHED, .reason = g_strdup("made up")}
                           : (sample){.status = CELL_OK, .wall_ns = ns, .cpu_ns = 2000, .tasks = 1};
        cell_add_sample(target, taken);
    }
}

static suite_outcome *assess_with(const char *text, model *wall, unsigned samples, char *pools)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp("suite-XXXXXX.ini", &path, NULL), NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    g_autoptr(results) run = results_new();
    g_autoptr(GError) error = NULL;
    suite_plan(path, &(common_options){.pools = pools}, NULL, run, &error);
    g_unlink(path);
    assert_string_equal(error ? error->message : "", "");
    for (unsigned i = 0; i < run->cells->len; i++)
        make_up_samples(run->cells->pdata[i], wall, samples);
    return suite_assess(run, NULL);
}

static void expect_of(suite_outcome *outcome, suite_verdict verdict, const char *words)
{
    const suite_finding *found = outcome->findings->pdata[0];
    g_autofree char *evidence = g_strjoinv(" ", found->evidence);
    if (found->verdict != verdict || !strstr(evidence, words))
        fail_msg("wanted %s, \"%s\"; got %s, \"%s\"", suite_verdict_text(verdict), words,
                 suite_verdict_text(found->verdict), evidence);
    suite_outcome_free(outcome);
}

static void expect(const char *text, model *wall, suite_verdict verdict, const char *words)
{
    expect_of(assess_with(text, wall, 5, NULL), verdict, words);
}

static void a_threshold_is_judged_by_the_whole_interval(void **state)
{
    (void)state;
#define THRESHOLD ONE_STEP FINDING TIME "kind = threshold\n"
    expect(THRESHOLD "of = ring\nmax = 2us\n", flat, SUITE_HOLDS, "ring 1 us (980 ns to 1.02 us)");
    expect(THRESHOLD "of = ring\nmax = 1.01us\n", flat, SUITE_UNTOLD, "needs at most 1.01 us");
    expect(THRESHOLD "of = ring\nmin = 2us\n", flat, SUITE_FAILS, "needs at least 2 us");
    expect(THRESHOLD "max = 2us\n", flat, SUITE_FAILS, "array 3 us");
    expect(THRESHOLD, flat, SUITE_MEASURED, "Wall (cpu, 1 worker)");
}

static void what_was_not_measured_never_holds(void **state)
{
    (void)state;
    const char *both = THRESHOLD "of = ring, linked\nmax = 1s\n";
    expect(both, flat, SUITE_HOLDS, "linked 1 us");
    expect(both, overhead, SUITE_UNTOLD, "linked has none (crashed)");
    expect_of(assess_with(both, flat, 5, "ring"), SUITE_UNTOLD, "for linked");
    expect_of(assess_with(both, flat, 5, "array"), SUITE_UNTOLD, "none of the cells");
    expect_of(assess_with(both, flat, 2, NULL), SUITE_UNTOLD, "3 samples");
    expect_of(assess_with(both, flat, 0, NULL), SUITE_UNTOLD, "(pending)");
}

static void a_ratio_is_judged_against_the_hardest_rival(void **state)
{
    (void)state;
#define RATIO ONE_STEP FINDING TIME "kind = ratio\n"
    expect(RATIO "of = array\nagainst = ring\nmin = 2\n", flat, SUITE_HOLDS, "a ratio of 3 (");
    expect(RATIO "of = array\nagainst = ring\nmin = 3\n", flat, SUITE_UNTOLD, "a ratio of 3 (");
    expect(RATIO "of = ring\nagainst = array, linked\nmax = 0.5\n", flat, SUITE_FAILS,
           "1 us for linked, a ratio of 1 (");
    expect(RATIO "of = ring\nagainst = linked\nmin = 1\n", overhead, SUITE_UNTOLD, "no rival");
}

static void the_best_is_named_only_when_it_is_apart(void **state)
{
    (void)state;
#define BEST FINDING TIME "kind = best\n"
    expect(ONE_STEP BEST "find = highest\nof = array\n", flat, SUITE_HOLDS, "array is best");
    expect(ONE_STEP BEST "find = lowest\nof = array\n", flat, SUITE_FAILS, "array has 3 us");
    expect(ONE_STEP BEST "find = lowest\nof = ring\n", flat, SUITE_UNTOLD, "cannot be told from");
    /* The fourth root of 1/11 * 1/2 * 1/1.1 * 1/1.01. */
    expect(GRAINS BEST "find = lowest\n", overhead, SUITE_MEASURED, "ring 1; array 0.45.");
}

static void an_exponent_is_fitted_from_the_given_x(void **state)
{
    (void)state;
#define EXPONENT GRAINS FINDING TIME "kind = exponent\nx = grain\nmin = 0.9\nmax = 1.1\n"
    expect(EXPONENT "of = ring\n", overhead, SUITE_HOLDS, "ring 1");
    expect(EXPONENT "of = ring\n", flat, SUITE_FAILS, "ring 0");
    expect(EXPONENT "of = array\n", overhead, SUITE_FAILS, "array 0.66");
    expect(EXPONENT "of = array\nfrom = 100us\n", overhead, SUITE_HOLDS, "array 0.96");
}

static void a_crossover_is_interpolated(void **state)
{
    (void)state;
#define CROSSOVER GRAINS FINDING TIME "kind = crossover\nx = grain\nof = array\nagainst = ring\n"
    /* The ratio is 2 at 10 us and 1.1 at 100 us, so on logarithmic axes it is 1.5 at 30.3 us. */
    expect(CROSSOVER "within = 50%\n", overhead, SUITE_HOLDS, "at about 30.3 us");
    expect(CROSSOVER "within = 50%\n", flat, SUITE_FAILS, "do not meet");
    /* The interval of the first ratio, 11, reaches below 10.9. */
    expect(CROSSOVER "within = 990%\n", overhead, SUITE_UNTOLD, "at about");
}

static void the_reach_of_a_threshold_gives_metg_and_the_highest_rate(void **state)
{
    (void)state;
    /* Task Bench's METG of a pool with a fixed overhead is twice that overhead. */
    expect(
        GRAINS "[metric efficiency]\nvalue = grain / ns_per_task\nof-peak = yes\n" FINDING
               "kind = threshold\nmetric = efficiency\nmin = 50%\nx = ns_per_task\nfind = lowest\n",
        overhead, SUITE_MEASURED, "ring 1 us or less, where the sweep ends; array 20 us; linked");
#define HIGHEST GRAINS FINDING TIME "kind = threshold\nx = grain\nfind = highest\n"
    expect(HIGHEST "max = 50us\n", overhead, SUITE_MEASURED, "ring 50 us");
    expect(HIGHEST "max = 5us\n", overhead, SUITE_MEASURED, "array nowhere");
}

static double steep(const char *pool, double grain_ns)
{
    (void)pool;
    return grain_ns == 1e4 ? 500 : grain_ns;
}

static void a_measured_x_keeps_the_steps_of_the_sweep(void **state)
{
    (void)state;
#define LOWEST                                                                                     \
    FINDING "kind = threshold\nof = ring\nmetric = grain\nmin = 10us\nx = wall_ns\nfind = "        \
            "lowest\n"
    expect(HEAD "workloads = cpu\nvary.grain = 1us, 10us, 1ms\n" LOWEST, steep, SUITE_MEASURED,
           "ring 500 ns.");
    expect(HEAD "workloads = cpu\nvary.grain = 1ms, 10us, 1us\n" LOWEST, steep, SUITE_MEASURED,
           "ring 500 ns.");
}

static void an_order_must_show_in_every_sample(void **state)
{
    (void)state;
#define ORDER FINDING "kind = order\nmetric = wall_ns, cpu_ns\n"
    expect(ONE_STEP ORDER "of = ring\n", flat, SUITE_HOLDS, "5 of 5");
    expect(ONE_STEP ORDER "of = array\n", flat, SUITE_FAILS, "0 of 5");
    expect(HEAD "workloads = cpu:grain=2us\n" ORDER "of = ring\n", overhead, SUITE_UNTOLD,
           "2 of 5");
}

static void charts_hold_the_measured_points_in_order(void **state)
{
    (void)state;
    g_autoptr(suite_outcome) outcome =
        assess_with(GRAINS "[chart a]\nkind = lines\ntitle = T\nx = grain\n" TIME
                           "[chart b]\nkind = heat-map\ntitle = T\nfind = lowest\n" TIME,
                    overhead, 5, NULL);
    assert_int_equal(outcome->charts->len, 2);
    const chart *lines = outcome->charts->pdata[0], *map = outcome->charts->pdata[1];
    assert_int_equal(lines->points->len, 12);
    const chart_point *point = &g_array_index(lines->points, chart_point, 5);
    assert_string_equal(point->series, "array");
    assert_true(point->x == 1e4 && point->value == 2e4);
    assert_string_equal(g_array_index(lines->points, chart_point, 8).failure, "crashed");
    assert_true(g_array_index(map->points, chart_point, 1).value == 1e3 / 1.1e4);
}

int main(void)
{
    g_setenv("POOLBENCH_RUNTIME", RUNTIME_FOLDER, TRUE);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_threshold_is_judged_by_the_whole_interval),
        cmocka_unit_test(what_was_not_measured_never_holds),
        cmocka_unit_test(a_ratio_is_judged_against_the_hardest_rival),
        cmocka_unit_test(the_best_is_named_only_when_it_is_apart),
        cmocka_unit_test(an_exponent_is_fitted_from_the_given_x),
        cmocka_unit_test(a_crossover_is_interpolated),
        cmocka_unit_test(the_reach_of_a_threshold_gives_metg_and_the_highest_rate),
        cmocka_unit_test(a_measured_x_keeps_the_steps_of_the_sweep),
        cmocka_unit_test(an_order_must_show_in_every_sample),
        cmocka_unit_test(charts_hold_the_measured_points_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
