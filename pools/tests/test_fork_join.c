/* Join, loops and groups on every design, native or generic. */
#include "support.h"

#include <stdlib.h>

static pb_pool *pool;

static const subject *start(void **state)
{
    const subject *design = *state;
    pool = make_pool(design->text, (pb_config){.workers = design->workers});
    return design;
}

typedef struct call {
    int n, result;
} call;

static void fib(void *arg)
{
    call *self = arg, left = {self->n - 1}, right = {self->n - 2};
    if (self->n >= 2 && pb_fork_wanted()) {
        pb_join(pool, fib, &left, fib, &right);
    } else if (self->n >= 2) {
        fib(&left);
        fib(&right);
    }
    self->result = self->n < 2 ? self->n : left.result + right.result;
}

static void join_works_from_outside_inside_and_after_shutdown(void **state)
{
    start(state);
    call outside = {13}, entered = {13}, late = {10};
    fib(&outside);
    pb_enter(pool, fib, &entered);
    pb_pool_shutdown(pool, PB_CANCEL);
    fib(&late);
    pb_pool_destroy(pool);
    assert_int_equal(outside.result, 233);
    assert_int_equal(entered.result, 233);
    assert_int_equal(late.result, 55);
}

static atomic_int busy, most_busy;

static void mark(void *marks, size_t begin, size_t end)
{
    int now = ++busy;
    for (int most = most_busy;
         now > most && !atomic_compare_exchange_weak(&most_busy, &most, now);) {
    }
    for (size_t i = begin; i < end; i++)
        ((char *)marks)[i]++;
    if (begin % 3 == 0)
        nap();
    busy--;
}

static void loop_covers_each_item_once_within_the_worker_limit(void **state)
{
    const subject *design = start(state);
    const size_t counts[] = {0, 1, 2, 7, 1001}, grains[] = {0, 1, 300, SIZE_MAX};
    most_busy = 0;
    for (size_t i = 0; i < COUNT_OF(counts) * COUNT_OF(grains); i++) {
        size_t count = counts[i / COUNT_OF(grains)];
        char marks[1002] = {0};
        pb_for(pool, count, grains[i % COUNT_OF(grains)], mark, marks);
        for (size_t item = 0; item <= count; item++)
            assert_int_equal(marks[item], item < count);
    }
    pb_pool_destroy(pool);
    assert_true(most_busy <= (int)design->workers ||
                design->promises.lacks & PB_LACKS_WORKER_LIMIT);
}

static void wait_for_own_group(void *count)
{
    pb_group *group;
    if (pb_group_create(&group, pool) != PB_OK)
        abort();
    atomic_int ran = 0;
    for (int i = 0; i < 10; i++) {
        if (pb_group_submit(group, add_one, &ran) != PB_OK)
            add_one(&ran);
    }
    pb_group_destroy(group);
    *(atomic_int *)count += ran;
}

static void tasks_wait_for_groups_without_deadlock(void **state)
{
    require(*state, 0, PB_TRAIT_DROPS_TASKS);
    start(state);
    pb_group *group;
    atomic_int ran = 0;
    assert_int_equal(pb_group_create(&group, pool), PB_OK);
    for (int i = 0; i < 8; i++) {
        while (pb_group_submit(group, wait_for_own_group, &ran) != PB_OK)
            nap();
    }
    pb_group_wait(group);
    assert_int_equal(ran, 80);
    pb_group_destroy(group);
    pb_pool_destroy(pool);
}

static atomic_int accepted, finished;

static void submit_and_count(void *arg)
{
    (void)arg;
    accepted += pb_submit(pool, add_one, &finished) == PB_OK;
}

static void join_in_hook(void *context, unsigned index)
{
    (void)index;
    pb_join(pool, submit_and_count, context, submit_and_count, context);
}

static void stop_hook_may_join_and_loses_no_task(void **state)
{
    const subject *design = *state;
    require(design, PB_LACKS_WORKER_LIMIT, PB_TRAIT_DROPS_TASKS);
    /* With a name for its threads, adaptive lends no seat to the hook. */
    for (int named = 0; named < 2; named++) {
        accepted = finished = 0;
        pool = make_pool(design->text, (pb_config){.workers = design->workers,
                                                   .thread_name = named ? "named" : NULL,
                                                   .on_thread_stop = join_in_hook});
        pb_pool_destroy(pool);
        assert_int_equal(finished, accepted);
    }
}

static pb_group *shared_group;

static void leave_a_spare_token_and_block(void *closed)
{
    if (pb_group_submit(shared_group, add_one, &finished) != PB_OK)
        add_one(&finished);
    pb_group_wait(shared_group);
    wait_at_gate(closed);
}

static void group_task_is_not_stranded_with_a_blocked_worker(void **state)
{
    const subject *design = *state;
    require(design, PB_LACKS_PARALLELISM | PB_LACKS_WORKER_LIMIT, PB_TRAIT_DROPS_TASKS);
    if (design->workers == 1)
        skip();
    start(state);
    gate closed = {0};
    finished = 0;
    assert_int_equal(pb_group_create(&shared_group, pool), PB_OK);
    submit_until_taken(pool, leave_a_spare_token_and_block, &closed);
    await_count(&closed.arrived, 1);
    while (pb_group_submit(shared_group, add_one, &finished) != PB_OK)
        nap();
    pb_group_destroy(shared_group);
    assert_int_equal(finished, 2);
    closed.open = true;
    pb_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(join_works_from_outside_inside_and_after_shutdown),
        cmocka_unit_test(loop_covers_each_item_once_within_the_worker_limit),
        cmocka_unit_test(tasks_wait_for_groups_without_deadlock),
        cmocka_unit_test(stop_hook_may_join_and_loses_no_task),
        cmocka_unit_test(group_task_is_not_stranded_with_a_blocked_worker),
    };
    return test_every_design(tests, COUNT_OF(tests), 1) +
               test_every_design(tests, COUNT_OF(tests), 3) !=
           0;
}
