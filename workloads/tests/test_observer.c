#include "faulty_pool.h"
#include "support.h"

#include <pthread.h>
#include <string.h>

/* A workload whose tasks all wait for each other, so that they are sure to overlap. */
enum { MEETING = 3 };
static pthread_barrier_t meeting;

static void meet(void *arg)
{
    (void)arg;
    pthread_barrier_wait(&meeting);
}

static void start_pool(workload_run *run) { workload_start_pool(run, (pb_config){0}); }

static void hold_meeting(workload_run *run)
{
    pthread_barrier_init(&meeting, NULL, MEETING);
    for (int i = 0; i < MEETING; i++)
        assert_int_equal(pb_submit(run->pool, meet, NULL), PB_OK);
    pb_wait_idle(run->pool);
    pthread_barrier_destroy(&meeting);
}

static const workload meeting_workload = {.set_up = start_pool, .iterate = hold_meeting};

/* A backend with that many threads, however few it is asked for. */
static void *create_too_many(const pb_config *config)
{
    (void)config;
    pb_pool *pool;
    pb_pool_create(&pool, "ring", &(pb_config){.workers = MEETING});
    return pool;
}

static pb_status submit(void *pool, pb_task_fn fn, void *arg) { return pb_submit(pool, fn, arg); }
static void destroy(void *pool) { pb_pool_destroy(pool); }

static workload_answer observe_meeting(unsigned workers, unsigned lacks)
{
    const pb_backend backend = {PB_BACKEND_HEADER,         .name = "many",     .lacks = lacks,
                                .create = create_too_many, .destroy = destroy, .submit = submit};
    return workload_run_untimed(&meeting_workload, NULL, (pool_factory){&backend, NULL, workers},
                                OBSERVE_WORKER_LIMIT, 1);
}

static void more_threads_than_workers_is_wrong_unless_waived(void **state)
{
    (void)state;
    workload_answer broken = observe_meeting(MEETING - 1, 0);
    assert_int_equal(broken.verdict, ANSWER_WRONG);
    assert_int_equal(broken.most_running, MEETING);
    assert_non_null(strstr(broken.reason, "PB_LACKS_WORKER_LIMIT"));
    assert_int_equal(observe_meeting(MEETING - 1, PB_LACKS_WORKER_LIMIT).verdict, ANSWER_RIGHT);
    assert_int_equal(observe_meeting(MEETING, 0).verdict, ANSWER_RIGHT);
}

static void each_thread_has_a_lane(void **state)
{
    (void)state;
    workload_answer answer = workload_run_untimed(
        &meeting_workload, NULL, design_named("ring", MEETING), OBSERVE_TIMELINE, 2);
    assert_int_equal(answer.timeline.count, MEETING); /* of the last iteration only */
    unsigned lanes = 0;
    for (size_t i = 0; i < MEETING; i++) {
        const answer_event *span = &answer.timeline.items[i];
        lanes |= 1U << span->lane;
        assert_true(span->start_ns >= 0 && span->start_ns <= answer.timeline.items[0].end_ns);
    }
    assert_int_equal(lanes, (1U << MEETING) - 1);
    answer_free(&answer);
}

static void spans_are_named_by_their_origin(void **state)
{
    (void)state;
    workload_answer answer =
        run_text("nested:depth=1", design_named("ring", 1), OBSERVE_TIMELINE, 1);
    assert_int_equal(answer.timeline.count, 3);
    assert_string_equal(answer.timeline.items[0].name, "from outside");
    assert_string_equal(answer.timeline.items[2].name, "own child");
    assert_int_equal(answer.most_running, 1);
    answer_free(&answer);

    answer = run_text("fib:n=10", faulty_pool((faults){0}), OBSERVE_TIMELINE, 1);
    assert_int_equal(answer.timeline.count, 1);
    assert_string_equal(answer.timeline.items[0].name, "root");
    answer_free(&answer);
}

static void a_full_timeline_counts_the_rest(void **state)
{
    (void)state;
    workload_answer answer =
        run_text("empty:tasks=1100000", faulty_pool((faults){0}), OBSERVE_TIMELINE, 1);
    assert_int_equal(answer.timeline.count, ANSWER_MAX_EVENTS);
    assert_int_equal(answer.timeline.left_out, 1100000 - ANSWER_MAX_EVENTS);
    answer_free(&answer);
}

static void a_repeated_task_is_wrong_and_no_crash(void **state)
{
    (void)state;
    workload_answer answer =
        run_text("empty:tasks=10", faulty_pool((faults){.repeat = 4}), OBSERVE_WORKER_LIMIT, 1);
    assert_string_equal(answer.reason, "11 tasks had run when the pool was idle, not 10");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_threads_than_workers_is_wrong_unless_waived),
        cmocka_unit_test(a_repeated_task_is_wrong_and_no_crash),
        cmocka_unit_test(each_thread_has_a_lane),
        cmocka_unit_test(spans_are_named_by_their_origin),
        cmocka_unit_test(a_full_timeline_counts_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
