/* The sentences claim what the samples establish, and no more. */
#include "report/findings.h"

#include "tests/unit.h"

#define TASKS 1000

/* Sample i does `rate` × (1 + i × `step`) tasks a second, and costs `cpu_ns` a task likewise. */
typedef struct entry {
    const char *pool;
    double rate, step, cpu_ns;
} entry;

static void add_cell(results *run, const entry *made, unsigned workers, unsigned samples)
{
    g_autoptr(choice) pool = choose_pool(made->pool, NULL, NULL);
    g_autoptr(choice) workload = choose_workload("empty", NULL);
    cell *added = results_plan_cell(run, pool, workload, workers, NULL);
    for (unsigned i = 0; i < samples; i++) {
        double factor = 1 + i * made->step;
        sample *taken = g_new(sample, 1);
        *taken = (sample){CELL_OK, .iterations = 1, .wall_ns = 1e9 * TASKS / (made->rate * factor),
                          .cpu_ns = made->cpu_ns * factor * TASKS, .tasks = TASKS};
        if (made->rate == 0)
            *taken = (sample){CELL_CRASHED, g_strdup("it crashed")};
        cell_add_sample(added, taken);
    }
}

/* The same entries, which end with a NULL pool, on 1 to `workers` workers of a machine with 2 CPUs.
 */
static results *run_of(const entry *entries, unsigned workers, unsigned samples)
{
    results *run = results_new();
    ((machine *)run->machines->pdata[0])->usable_cpus = 2;
    for (; entries->pool; entries++)
        for (unsigned count = 1; count <= workers; count++)
            add_cell(run, entries, count, samples);
    results_rank(run);
    return run;
}

static void assert_described(const entry *entries, unsigned samples, const char *expected)
{
    g_autoptr(results) run = run_of(entries, 1, samples);
    g_autoptr(GPtrArray) survey = survey_run(run);
    g_autofree char *text = describe_contest(((workload_contests *)survey->pdata[0])->featured);
    assert_string_equal(text, expected);
}

static void a_clear_winner_has_its_margin(void **state)
{
    (void)state;
    assert_described((entry[]){{"linked", 1e6, 0.001, 50}, {"ring", 2e6, 0.001, 100}, {NULL}}, 7,
                     "ring is fastest, at 2.01M tasks a second. It is 2× as fast as linked (95% "
                     "interval 1.99 to 2.01). linked uses the least CPU, at 50.1 ns a task.");
}

static void overlapping_samples_tie(void **state)
{
    (void)state;
    assert_described((entry[]){{"ring", 1e6, 0.1, 100}, {"linked", 1.02e6, 0.1, 101}, {NULL}}, 7,
                     "linked and ring tie for fastest; the best figure is 1.33M tasks a second. "
                     "ring and linked tie for the least CPU; the best figure is 130 ns a task.");
}

static void few_samples_claim_nothing(void **state)
{
    (void)state;
    assert_described((entry[]){{"ring", 9e6, 0, 1}, {"linked", 1e6, 0, 9}, {NULL}}, 3,
                     "ring has the highest median, 9M tasks a second, but there are too few "
                     "samples to tell the pools apart.");
}

static void neither_a_baseline_nor_a_failure_wins(void **state)
{
    (void)state;
    assert_described((entry[]){{"inline", 5e8, 0, 2}, {"linked"}, {"ring", 1e6, 0, 9}, {NULL}}, 7,
                     "ring does 1M tasks a second. The serial baseline, inline, does 500M tasks a "
                     "second.");
    assert_described((entry[]){{"inline", 5e8, 0, 2}, {NULL}}, 7,
                     "inline does 500M tasks a second.");
    assert_described((entry[]){{"linked"}, {NULL}}, 7, "No pool has a score.");
}

static void the_featured_count_is_not_oversubscribed(void **state)
{
    (void)state;
    g_autoptr(results) run =
        run_of((entry[]){{"linked", 1e6, 0.01, 1}, {"ring", 2e6, 0.01, 1}, {NULL}}, 3, 7);
    g_autoptr(GPtrArray) survey = survey_run(run);
    const workload_contests *group = survey->pdata[0];
    g_autofree char *most = workers_text(group->contests->pdata[2]);
    g_autofree char *winners = describe_winners(survey);
    assert_int_equal(group->featured->workers, 2);
    assert_string_equal(most, "3 workers (oversubscribed)");
    assert_string_equal(winners, "ring is fastest or tied for fastest in 3 of 3 combinations of "
                                 "workload and worker count, and alone in front in 3.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clear_winner_has_its_margin),
        cmocka_unit_test(overlapping_samples_tie),
        cmocka_unit_test(few_samples_claim_nothing),
        cmocka_unit_test(neither_a_baseline_nor_a_failure_wins),
        cmocka_unit_test(the_featured_count_is_not_oversubscribed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
