/* What sets each design apart from the others. */
#include "support.h"

#include <pthread.h>
#include <string.h>

static pb_pool *pool;
static gate closed;
static char order[16];

static void start_occupied(const char *design)
{
    pool = make_pool(design, (pb_config){.workers = 1});
    closed = (gate){0};
    memset(order, 0, sizeof order);
    occupy(pool, &closed, 1);
}

static void finish(void)
{
    closed.open = true;
    pb_pool_destroy(pool);
}

static void write_letter(void *letter) { order[strlen(order)] = *(char *)letter; }

static pb_status submit_letter(char *letter, int priority, int64_t timeout_ns)
{
    return pb_submit_with(pool, write_letter, letter, (pb_submit_options){priority, timeout_ns});
}

static void outside_tasks_start_in_order_on_one_worker(void **state)
{
    (void)state;
    const char *designs[] = {"array",   "ring",     "linked",  "busy-wait",
                             "bounded", "priority", "elastic", "mpmc"};
    for (size_t i = 0; i < COUNT_OF(designs); i++) {
        start_occupied(designs[i]);
        for (char *letter = "abcdefghi"; *letter; letter++)
            assert_int_equal(submit_letter(letter, 0, 0), PB_OK);
        finish();
        assert_string_equal(order, "abcdefghi");
    }
}

static void priority_is_stable_within_a_level(void **state)
{
    (void)state;
    start_occupied("priority");
    const int priorities[] = {0, 5, 0, -1, 5, 9, 0, 5};
    for (size_t i = 0; i < COUNT_OF(priorities); i++)
        submit_letter(&"abcdefgh"[i], priorities[i], 0);
    finish();
    assert_string_equal(order, "fbehacgd");
}

static void ageing_lets_an_old_task_pass(void **state)
{
    (void)state;
    start_occupied("priority:ageing=1us");
    submit_letter("a", 0, 0);
    nap();
    submit_letter("b", 50, 0);
    submit_letter("c", 2000000000, 0);
    finish();
    assert_string_equal(order, "cab");
}

static void *submit_blocking(void *status)
{
    *(pb_status *)status = submit_letter("b", 0, 0);
    return NULL;
}

static void bounded_tries_times_out_and_blocks(void **state)
{
    (void)state;
    for (int stops = 0; stops < 2; stops++) {
        start_occupied("bounded:capacity=1");
        assert_int_equal(submit_letter("a", 0, PB_NO_WAIT), PB_OK);
        assert_int_equal(submit_letter("x", 0, PB_NO_WAIT), PB_REJECTED);
        assert_int_equal(submit_letter("x", 0, 1000000), PB_TIMED_OUT);
        pthread_t producer;
        pb_status status;
        pthread_create(&producer, NULL, submit_blocking, &status);
        nap();
        if (stops)
            pb_pool_shutdown(pool, PB_DRAIN);
        else
            closed.open = true;
        pthread_join(producer, NULL);
        finish();
        assert_int_equal(status, stops ? PB_STOPPED : PB_OK);
        assert_string_equal(order, stops ? "a" : "ab");
    }
}

static void submit_two_letters(void *second_status)
{
    submit_letter("a", 0, 0);
    *(pb_status *)second_status = submit_letter("b", 0, 0);
}

static pb_status run_two_children(const char *design)
{
    pb_status status;
    pool = make_pool(design, (pb_config){.workers = 1});
    memset(order, 0, sizeof order);
    pb_submit(pool, submit_two_letters, &status);
    pb_pool_destroy(pool);
    return status;
}

static void bounded_refuses_a_task_rather_than_deadlock(void **state)
{
    (void)state;
    assert_int_equal(run_two_children("bounded:capacity=1"), PB_REJECTED);
}

static void lifo_slot_runs_the_newest_child_first(void **state)
{
    (void)state;
    run_two_children("work-stealing:lifo=on");
    assert_string_equal(order, "ba");
    run_two_children("work-stealing:lifo=off");
    assert_string_equal(order, "ab");
}

static void running_out_of_threads_is_a_status(void **state)
{
    (void)state;
    start_occupied("thread-per-task:max=1");
    assert_int_equal(submit_letter("a", 0, 0), PB_NO_THREAD);
    finish();
}

static void spawn_and_block(void *child_ran)
{
    pb_submit(pool, add_one, child_ran);
    await_count(child_ran, 1);
}

static void steals_and_parks_are_counted(void **state)
{
    (void)state;
    const char *designs[] = {"work-stealing:lifo=off", "chase-lev", "adaptive"};
    for (size_t i = 0; i < COUNT_OF(designs); i++) {
        atomic_int child_ran = 0;
        pb_counters counters = {0};
        pool = make_pool(designs[i], (pb_config){.workers = 2});
        pb_submit(pool, spawn_and_block, &child_ran);
        for (pb_wait_idle(pool); counters.parks < 2; nap())
            pb_pool_counters(pool, &counters);
        pb_pool_destroy(pool);
        assert_int_equal(counters.steals, 1);
        assert_int_equal(counters.submitted, 0);
    }
}

static void submit_and_wait_often(void *accepted)
{
    pb_group *group;
    atomic_int ran = 0;
    pb_group_create(&group, pool);
    for (int round = 0; round < 100; round++) {
        *(int *)accepted += pb_group_submit(group, add_one, &ran) == PB_OK;
        pb_group_wait(group);
    }
    pb_group_destroy(group);
}

static void offers_that_were_claimed_back_do_not_fill_the_queue(void **state)
{
    (void)state;
    int accepted = 0;
    pool = make_pool("bounded:capacity=2", (pb_config){.workers = 1});
    pb_submit(pool, submit_and_wait_often, &accepted);
    pb_pool_destroy(pool);
    assert_int_equal(accepted, 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outside_tasks_start_in_order_on_one_worker),
        cmocka_unit_test(priority_is_stable_within_a_level),
        cmocka_unit_test(ageing_lets_an_old_task_pass),
        cmocka_unit_test(bounded_tries_times_out_and_blocks),
        cmocka_unit_test(bounded_refuses_a_task_rather_than_deadlock),
        cmocka_unit_test(lifo_slot_runs_the_newest_child_first),
        cmocka_unit_test(running_out_of_threads_is_a_status),
        cmocka_unit_test(steals_and_parks_are_counted),
        cmocka_unit_test(offers_that_were_claimed_back_do_not_fill_the_queue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
