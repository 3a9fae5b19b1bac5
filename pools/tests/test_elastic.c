/* `elastic` against the behaviour of Java's ThreadPoolExecutor. */
#include "support.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { TASKS = 10 };

/* A letter a task: s started at once, q was queued, c ran on the caller, r refused, d dropped. */
static char fates[TASKS + 1];
static gate closed;
static pthread_t caller;

static void blocking_task(void *fate)
{
    bool on_caller = pthread_equal(pthread_self(), caller);
    *(char *)fate = (char)(on_caller ? 'c' : closed.open ? 'q' : 's');
    if (!on_caller)
        wait_at_gate(&closed);
}

static void note_drop(void *context, pb_task_fn fn, void *fate)
{
    (void)context, (void)fn;
    *(char *)fate = 'd';
}

static void check_policy(const char *policy, const char *expected)
{
    char design[96];
    snprintf(design, sizeof design, "elastic:core=2:max=5:queue=3:keepalive=5ms:policy=%s", policy);
    pb_pool *pool = make_pool(design, (pb_config){.on_discard = note_drop});
    memset(fates, '?', TASKS);
    closed = (gate){0};
    caller = pthread_self();
    for (int i = 0; i < TASKS; i++) {
        if (pb_submit(pool, blocking_task, &fates[i]) == PB_REJECTED)
            fates[i] = 'r';
    }
    await_count(&closed.arrived, 5);
    assert_int_equal(live_threads(pool), 5);
    closed.open = true;
    pb_wait_idle(pool);
    assert_string_equal(fates, expected);

    while (live_threads(pool) > 2)
        nap();
    for (int i = 0; i < 200; i++) /* several keep-alives */
        nap();
    assert_int_equal(live_threads(pool), 2);
    pb_pool_shutdown(pool, PB_DRAIN);
    assert_int_equal(pb_submit(pool, blocking_task, fates), PB_STOPPED);
    pb_pool_destroy(pool);
}

static void policies_match_java_and_threads_shrink_to_core(void **state)
{
    (void)state;
    check_policy("abort", "ssqqqsssrr");
    check_policy("caller-runs", "ssqqqssscc");
    check_policy("discard", "ssqqqsssdd");
    check_policy("discard-oldest", "ssddqsssqq");
}

static unsigned threads_for_six_blocked_tasks(const char *design)
{
    pb_pool *pool = make_pool(design, (pb_config){.workers = 3});
    gate held = {0};
    for (int i = 0; i < 6; i++)
        assert_int_equal(pb_submit(pool, wait_at_gate, &held), PB_OK);
    unsigned threads = live_threads(pool);
    held.open = true;
    pb_pool_destroy(pool);
    return threads;
}

static void presets_grow_as_in_java(void **state)
{
    (void)state;
    assert_int_equal(threads_for_six_blocked_tasks("elastic:preset=fixed"), 3);
    assert_int_equal(threads_for_six_blocked_tasks("elastic:preset=single"), 1);
    assert_int_equal(threads_for_six_blocked_tasks("elastic:preset=cached"), 6);
    assert_int_equal(threads_for_six_blocked_tasks("elastic:core=2:max=5"), 2);
    assert_int_equal(threads_for_six_blocked_tasks("elastic:core=0:max=5"), 1);
}

static void impossible_settings_are_refused(void **state)
{
    (void)state;
    pb_pool *pool;
    assert_int_equal(pb_pool_create(&pool, "elastic:queue=0:policy=discard-oldest", NULL),
                     PB_INVALID);
    assert_non_null(strstr(pb_last_error(), "queue=0"));
    assert_int_equal(pb_pool_create(&pool, "elastic:core=3:max=2", NULL), PB_INVALID);
    assert_null(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(policies_match_java_and_threads_shrink_to_core),
        cmocka_unit_test(presets_grow_as_in_java),
        cmocka_unit_test(impossible_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
