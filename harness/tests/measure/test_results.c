#include "measure/percentiles.h"
#include "measure/results.h"

#include "tests/unit.h"

static cell *plan_cell(results *run, const char *pool_name, unsigned workers)
{
    g_autoptr(choice) pool = choose_pool(pool_name, NULL, NULL);
    g_autoptr(choice) workload = choose_workload("empty", NULL);
    return results_plan_cell(run, pool, workload, workers, NULL);
}

static sample *sample_of(double wall_ns)
{
    return g_memdup2(&(sample){.status = CELL_OK, .tasks = 1, .wall_ns = wall_ns}, sizeof(sample));
}

/* Seven samples, 10 ns apart. */
static cell *measured_cell(results *run, const char *pool_name, unsigned workers, double least_ns)
{
    cell *measured = plan_cell(run, pool_name, workers);
    for (int i = 0; i < 7; i++)
        cell_add_sample(measured, sample_of(least_ns + 10 * i));
    return measured;
}

static void ties_do_not_chain(void **state)
{
    (void)state;
    g_autoptr(results) run = results_new();
    const cell *third = measured_cell(run, "array", 1, 152),
               *second = measured_cell(run, "ring", 1, 126),
               *first = measured_cell(run, "linked", 1, 100),
               *apart = measured_cell(run, "ring", 2, 900);
    results_rank(run);
    assert_true(first->rank == 1 && first->tied);
    assert_true(second->rank == 1 && second->tied);
    assert_true(third->rank == 3 && !third->tied);
    assert_true(apart->rank == 1 && !apart->tied);
    assert_float_equal((float)third->ratio_to_best, 130.F / 182, 1e-6F);
}

static void one_bad_sample_takes_the_score_away(void **state)
{
    (void)state;
    g_autoptr(results) run = results_new();
    cell *measured = measured_cell(run, "ring", 1, 100);
    assert_int_equal(results_exit_status(run), EXIT_OK);
    cell_add_sample(plan_cell(run, "array", 1), sample_new(CELL_FAILED, "no thread"));
    assert_int_equal(results_exit_status(run), EXIT_UNCHECKED);
    cell_add_sample(measured, sample_new(CELL_WRONG, "lost a task"));
    cell_add_sample(measured, sample_of(100));
    results_rank(run);
    assert_int_equal(measured->status, CELL_WRONG);
    assert_int_equal(measured->samples->len + measured->rank, 0);
    assert_int_equal(results_exit_status(run), EXIT_FINDING);
}

static void a_stall_in_one_sample_shows_in_the_percentile(void **state)
{
    (void)state;
    g_autoptr(results) run = results_new();
    cell *measured = plan_cell(run, "ring", 1);
    for (int i = 0; i < 7; i++) {
        uint64_t latency = i == 3 ? 200 : 10;
        g_autofree histogram *values = g_new0(histogram, 1);
        histogram_record(values, latency);
        sample *taken = sample_of(100);
        taken->histograms = json_pack("{so}", "latency_ns", histogram_to_json(values));
        taken->metrics = json_pack("{sf}", "latency_p99_ns", (double)latency);
        cell_add_sample(measured, taken);
    }
    assert_int_equal((int)cell_estimate(measured, "latency_p99_ns").value, 200);
    assert_int_equal((int)cell_estimate(measured, "latency_p50_ns").value, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ties_do_not_chain),
        cmocka_unit_test(one_bad_sample_takes_the_score_away),
        cmocka_unit_test(a_stall_in_one_sample_shows_in_the_percentile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
