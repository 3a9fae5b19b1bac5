/* The schedules of `arrivals` have the distributions that they claim. No clock is read. */
#include "experiments/schedule.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { COUNT = 400000, GAP_NS = 2000, SERVICE_NS = 1000 };

static open_task tasks[COUNT];

static void expect_near(double value, double wanted, double margin)
{
    if (!(fabs(value / wanted - 1) <= margin))
        fail_msg("%g is not within %g of %g", value, margin, wanted);
}

/* Of one ideal worker at half load, by Lindley's recursion, in service times. */
static double mean_latency(arrival_pattern pattern, service_shape shape)
{
    dice rolled = {7};
    schedule_arrivals(tasks, COUNT, (int64_t)COUNT * GAP_NS, pattern, 1, &rolled);
    double free_at = 0, total = 0;
    for (size_t i = 0; i < COUNT; i++) {
        free_at = fmax(free_at, (double)tasks[i].due_ns) +
                  (double)schedule_service_ns(SERVICE_NS, shape, &rolled);
        total += free_at - (double)tasks[i].due_ns;
    }
    return total / COUNT / SERVICE_NS;
}

static void an_ideal_worker_has_the_latency_of_queueing_theory(void **state)
{
    (void)state;
    expect_near(mean_latency(ARRIVE_POISSON, SERVE_EXPONENTIAL), 2, 0.02);  /* M/M/1 */
    expect_near(mean_latency(ARRIVE_POISSON, SERVE_FIXED), 1.5, 0.02);      /* M/D/1 */
    expect_near(mean_latency(ARRIVE_EVEN, SERVE_EXPONENTIAL), 1.255, 0.02); /* D/M/1 */
    expect_near(mean_latency(ARRIVE_EVEN, SERVE_FIXED), 1, 0);
}

static void bursts_arrive_together_and_fill_the_duration(void **state)
{
    (void)state;
    const int64_t duration_ns = 1000000000000;
    schedule_arrivals(tasks, 8003, duration_ns, ARRIVE_BURSTY, 8, &(dice){1});
    for (size_t i = 1; i < 8003; i++)
        assert_true(i % 8 ? tasks[i].due_ns == tasks[i - 1].due_ns
                          : tasks[i].due_ns > tasks[i - 1].due_ns);
    assert_in_range(tasks[8002].due_ns, duration_ns / 100 * 99, duration_ns);
}

static void the_heavy_tail_is_paretos(void **state)
{
    (void)state;
    dice rolled = {3};
    double total = 0, long_ones = 0;
    for (size_t i = 0; i < COUNT; i++) {
        int64_t service_ns = schedule_service_ns(SERVICE_NS, SERVE_HEAVY, &rolled);
        assert_in_range(service_ns, SERVICE_NS / 3, 1000 * SERVICE_NS);
        total += (double)service_ns;
        long_ones += service_ns > 10 * SERVICE_NS;
    }
    expect_near(total / COUNT, SERVICE_NS, 0.04);
    expect_near(long_ones / COUNT, pow(30, -1.5), 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ideal_worker_has_the_latency_of_queueing_theory),
        cmocka_unit_test(bursts_arrive_together_and_fill_the_duration),
        cmocka_unit_test(the_heavy_tail_is_paretos),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
