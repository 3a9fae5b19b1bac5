/* The contract of pool.h, on every design. `verify` searches the schedules; this checks the calls.
 */
#include "support.h"

#include <pthread.h>
#include <string.h>

static pb_pool *pool;
static atomic_int ran, discarded;

static const subject *start(void **state, pb_config config)
{
    const subject *design = *state;
    ran = discarded = 0;
    config.workers = design->workers;
    config.on_discard = add_discard;
    config.context = &discarded;
    pool = make_pool(design->text, config);
    return design;
}

enum { PRODUCERS = 3, TASKS_EACH = 300 };

static void *produce(void *runs)
{
    for (int i = 0; i < TASKS_EACH; i++)
        submit_until_taken(pool, add_one, (atomic_int *)runs + i);
    pb_wait_idle(pool);
    return NULL;
}

static void each_task_runs_once_or_is_discarded(void **state)
{
    const subject *design = start(state, (pb_config){0});
    atomic_int runs[PRODUCERS][TASKS_EACH] = {0};
    pthread_t producers[PRODUCERS];
    for (int i = 0; i < PRODUCERS; i++)
        assert_int_equal(pthread_create(&producers[i], NULL, produce, runs[i]), 0);
    for (int i = 0; i < PRODUCERS; i++)
        pthread_join(producers[i], NULL);
    int missing = 0;
    for (int i = 0; i < PRODUCERS * TASKS_EACH; i++) {
        assert_in_range(runs[i / TASKS_EACH][i % TASKS_EACH], 0, 1);
        missing += !runs[i / TASKS_EACH][i % TASKS_EACH];
    }
    assert_int_equal(missing, discarded);
    assert_true(missing == 0 || design->promises.traits & PB_TRAIT_DROPS_TASKS);
    pb_pool_destroy(pool);
}

static void tree(void *depth)
{
    ran++;
    for (int i = 0; depth && i < 3; i++) {
        void *below = (void *)((uintptr_t)depth - 1);
        pb_status status = pb_submit(pool, tree, below);
        if (status != PB_OK && status != PB_STOPPED)
            tree(below);
    }
}

static void destroy_drains_children(void **state)
{
    require(*state, 0, PB_TRAIT_DROPS_TASKS);
    start(state, (pb_config){0});
    submit_until_taken(pool, tree, (void *)5);
    pb_pool_destroy(pool);
    assert_int_equal(ran, 1 + 3 + 9 + 27 + 81 + 243);
}

static void tree_after_gate(void *closed)
{
    wait_at_gate(closed);
    tree((void *)1);
}

static void shutdown_refuses_outsiders_only(void **state)
{
    require(*state, 0, PB_TRAIT_DROPS_TASKS);
    const subject *design = start(state, (pb_config){0});
    gate closed = {.open = design->promises.traits & PB_TRAIT_SERIAL};
    submit_until_taken(pool, tree_after_gate, &closed);
    assert_int_equal(pb_pool_shutdown(pool, PB_DRAIN), PB_OK);
    assert_int_equal(pb_submit(pool, add_one, &ran), PB_STOPPED);
    closed.open = true;
    pb_pool_destroy(pool);
    assert_int_equal(ran, 4);
}

static void cancel_discards_what_has_not_started(void **state)
{
    require(*state, PB_LACKS_PARALLELISM | PB_LACKS_WORKER_LIMIT, 0);
    const subject *design = start(state, (pb_config){.count_tasks = true});
    gate closed = {0};
    occupy(pool, &closed, (int)design->workers);
    unsigned accepted = 0;
    for (int i = 0; i < 10; i++)
        accepted +=
            pb_submit_with(pool, add_one, &ran, (pb_submit_options){0, PB_NO_WAIT}) == PB_OK;
    pb_pool_shutdown(pool, PB_CANCEL);
    closed.open = true;
    pb_wait_idle(pool);

    pb_counters counters;
    pb_pool_counters(pool, &counters);
    pb_pool_destroy(pool);
    assert_true(accepted > 0);
    assert_int_equal(ran, 0);
    assert_int_equal(discarded, accepted);
    assert_int_equal(counters.submitted, design->workers + accepted);
    assert_int_equal(counters.completed, design->workers);
    assert_int_equal(counters.discarded, accepted);
    assert_int_equal(counters.rejected, 10 - accepted);
    assert_int_equal(counters.peak_threads, design->workers);
}

static void spawn_and_block(void *child_ran)
{
    submit_until_taken(pool, add_one, child_ran);
    await_count(child_ran, 1);
}

static void task_may_block_on_its_child(void **state)
{
    require(*state, PB_LACKS_BLOCK_ON_CHILD | PB_LACKS_PARALLELISM, 0);
    start(state, (pb_config){0});
    for (int round = 0; round < 20; round++) {
        atomic_int child_ran = 0;
        submit_until_taken(pool, spawn_and_block, &child_ran);
        pb_wait_idle(pool);
        assert_int_equal(child_ran, 1);
    }
    pb_pool_destroy(pool);
}

static atomic_int started, stopped, well_set_up;
enum { STACK_SIZE = 1 << 20 };

static void on_start(void *context, unsigned index)
{
    char name[16];
    size_t stack_size;
    pthread_attr_t attributes;
    pthread_getname_np(pthread_self(), name, sizeof name);
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, &stack_size);
    pthread_attr_destroy(&attributes);
    started++;
    /* glibc may reuse a cached stack of up to four times the size. */
    well_set_up += context == &discarded && index == (unsigned)(name[14] - '0') &&
                   strncmp(name, "a-rather-long-", 14) == 0 && stack_size >= STACK_SIZE &&
                   stack_size <= 4 * STACK_SIZE;
}

static void on_stop(void *context, unsigned index)
{
    (void)context, (void)index;
    stopped++;
}

static void threads_get_names_stacks_and_hooks(void **state)
{
    require(*state, 0, PB_TRAIT_SERIAL);
    started = stopped = well_set_up = 0;
    start(state, (pb_config){.thread_name = "a-rather-long-name",
                             .stack_size = STACK_SIZE,
                             .on_thread_start = on_start,
                             .on_thread_stop = on_stop});
    submit_until_taken(pool, add_one, &ran);
    pb_pool_destroy(pool);
    assert_true(started > 0);
    assert_int_equal(well_set_up, started);
    assert_int_equal(stopped, started);
}

static atomic_int accepted_from_hooks;

static void submit_from_hook(void *context, unsigned index)
{
    (void)context, (void)index;
    accepted_from_hooks += pb_submit(pool, add_one, &ran) == PB_OK;
}

static void stop_hook_that_submits_loses_nothing(void **state)
{
    accepted_from_hooks = 0;
    start(state, (pb_config){.on_thread_stop = submit_from_hook});
    submit_until_taken(pool, add_one, &ran);
    pb_pool_destroy(pool);
    assert_int_equal(ran + discarded, 1 + accepted_from_hooks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_runs_once_or_is_discarded),
        cmocka_unit_test(destroy_drains_children),
        cmocka_unit_test(shutdown_refuses_outsiders_only),
        cmocka_unit_test(cancel_discards_what_has_not_started),
        cmocka_unit_test(task_may_block_on_its_child),
        cmocka_unit_test(threads_get_names_stacks_and_hooks),
        cmocka_unit_test(stop_hook_that_submits_loses_nothing),
    };
    return test_every_design(tests, COUNT_OF(tests), 2) != 0;
}
