/* Each workload finds each task that a pool mistreats, and takes refusals in its stride. */
#include "faulty_pool.h"
#include "support.h"

#include <string.h>

static const char *const tiny[] = {"sleep:tasks=4:duration=0ns",
                                   "cpu:tasks=20:grain=10ns:mix=uneven",
                                   "empty:tasks=30",
                                   "empty:tasks=30:from=inside",
                                   "nested:roots=2:fanout=3:depth=2",
                                   "fib:n=9",
                                   "nqueens:n=5",
                                   "skynet:depth=2",
                                   "uts:depth=3:b=2",
                                   "mergesort:n=40:cutoff=4",
                                   "matmul:n=10:tile=3",
                                   "loop:items=10:repeats=3",
                                   "wavefront:size=5:grain=0ns",
                                   "lifecycle:cycles=5"};

static workload_answer run_with(const char *text, faults plan)
{
    workload_answer answer = run_text(text, faulty_pool(plan), OBSERVE_NOTHING, 1);
    answer_free(&answer);
    return answer;
}

static void every_loss_and_repeat_is_wrong_and_none_cancel(void **state)
{
    (void)state;
    for (size_t i = 0; i < sizeof tiny / sizeof *tiny; i++) {
        assert_int_equal(run_with(tiny[i], (faults){0}).verdict, ANSWER_RIGHT);
        unsigned count = faulty_pool_met();
        assert_true(count >= 4);
        for (unsigned lose = 0; lose <= count; lose++)
            for (unsigned repeat = 0; repeat <= count; repeat++)
                if (lose != repeat &&
                    run_with(tiny[i], (faults){lose, repeat}).verdict != ANSWER_WRONG)
                    fail_msg("%s passed with %u lost and %u repeated", tiny[i], lose, repeat);
    }
}

static void a_fault_in_a_later_iteration_is_found(void **state)
{
    (void)state;
    workload_answer answer =
        run_text("empty:tasks=10", faulty_pool((faults){.lose = 25}), OBSERVE_NOTHING, 3);
    assert_string_equal(answer.reason, "9 tasks had run when the pool was idle, not 10");
}

static void a_task_that_runs_after_idle_is_wrong(void **state)
{
    (void)state;
    assert_string_equal(run_with("empty:tasks=10", (faults){.repeat_at_destroy = 3}).reason,
                        "tasks ran after the pool was idle");
}

static void refusals_are_made_good_and_counted(void **state)
{
    (void)state;
    const faults third = {.refuse_every = 3, .refusal = PB_REJECTED};
    workload_answer retried = run_with("empty:tasks=21", third);
    assert_int_equal(retried.verdict, ANSWER_RIGHT);
    assert_int_equal(retried.rejected, 10); /* 31 submissions, since each retry is one too */

    workload_answer run_here = run_with("empty:tasks=21:from=inside", third);
    assert_int_equal(run_here.verdict, ANSWER_RIGHT);
    assert_int_equal(run_here.rejected, 7);
}

static void a_live_pool_that_says_stopped_is_wrong(void **state)
{
    (void)state;
    const faults stopped = {.refuse_every = 1, .refusal = PB_STOPPED};
    assert_non_null(strstr(run_with("empty:tasks=5", stopped).reason, "shut down"));
    assert_int_equal(run_with("empty:tasks=5:from=inside", stopped).verdict, ANSWER_WRONG);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_loss_and_repeat_is_wrong_and_none_cancel),
        cmocka_unit_test(a_fault_in_a_later_iteration_is_found),
        cmocka_unit_test(a_task_that_runs_after_idle_is_wrong),
        cmocka_unit_test(refusals_are_made_good_and_counted),
        cmocka_unit_test(a_live_pool_that_says_stopped_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
