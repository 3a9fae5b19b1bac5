#include "support.h"

#include <stdio.h>
#include <time.h>

static subject current;

static int supply_subject(void **state)
{
    *state = &current;
    return 0;
}

int test_every_design(const struct CMUnitTest *tests, size_t count, unsigned workers)
{
    int failures = 0;
    const pb_backend *design;
    for (size_t index = 0; (design = pb_design_at(index)); index++) {
        const char *const *next_variant = design->variants;
        for (const char *options = ""; options; options = next_variant ? *next_variant++ : NULL) {
            current.workers = workers;
            snprintf(current.text, sizeof current.text, "%s:%s", design->name, options);
            print_message("%s with %u workers\n", current.text, workers);
            failures += pb_backend_promises(design, options, workers, &current.promises) != PB_OK;
            failures += _cmocka_run_group_tests(current.text, tests, count, supply_subject, NULL);
        }
    }
    return failures;
}

void require(const subject *design, unsigned lacks, unsigned traits)
{
    if (design->promises.lacks & lacks || design->promises.traits & traits)
        skip();
}

pb_pool *make_pool(const char *design, pb_config config)
{
    pb_pool *pool;
    if (pb_pool_create(&pool, design, &config) != PB_OK)
        fail_msg("%s", pb_last_error());
    return pool;
}

void nap(void) { nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL); }

void submit_until_taken(pb_pool *pool, pb_task_fn fn, void *arg)
{
    while (pb_submit(pool, fn, arg) != PB_OK)
        nap();
}

unsigned live_threads(pb_pool *pool)
{
    pb_counters counters;
    pb_pool_counters(pool, &counters);
    return counters.live_threads;
}

void add_one(void *atomic_int_count) { ++*(atomic_int *)atomic_int_count; }

void add_discard(void *atomic_int_count, pb_task_fn fn, void *arg)
{
    (void)fn, (void)arg;
    add_one(atomic_int_count);
}

void wait_at_gate(void *closed_gate)
{
    gate *at = closed_gate;
    at->arrived++;
    while (!at->open)
        nap();
}

void await_count(atomic_int *count, int wanted)
{
    while (*count < wanted)
        nap();
}

void occupy(pb_pool *pool, gate *closed, int count)
{
    for (int i = 1; i <= count; i++) {
        submit_until_taken(pool, wait_at_gate, closed);
        await_count(&closed->arrived, i);
    }
}
