/* Create a pool, run one task, destroy it: what a short-lived pool costs. */
#include "kit/feed.h"
#include "kit/submit.h"

enum { CYCLES };

static const pb_option options[] = {
    [CYCLES] = {"cycles", PB_OPTION_INTEGER, 1, 1e7, "50", "how many pools, one after another"},
    {0},
};

static void task(void *number) { tally_task((uintptr_t)number); }

static void iterate(workload_run *run)
{
    bool inside = feed_is_inside(run, FEED_AUTO);
    for (uintptr_t cycle = 0; cycle < (uintptr_t)run->options[CYCLES].integer; cycle++) {
        pb_pool *pool = workload_new_pool(run, (pb_config){.caller_enters = inside});
        if (!pool)
            return;
        if (inside)
            pb_enter(pool, task, (void *)cycle);
        else
            submit_outside(pool, task, (void *)cycle);
        pb_pool_destroy(pool);
    }
}

static void check(workload_run *run)
{
    tally_check(&run->answer, tally_of_numbers((uint64_t)run->options[CYCLES].integer));
    /* A pool that leaves its threads for the next one has done less than one that joins them. */
    answer_add_metric(&run->answer, "joins_threads",
                      !(run->promises.traits & PB_TRAIT_THREADS_OUTLIVE));
}

const workload lifecycle_workload = {
    .name = "lifecycle",
    .summary = "create a pool, run one task, and destroy it",
    .options = options,
    .needs = NEEDS_SUBMIT | NEEDS_EVERY_TASK,
    .small = (const char *const[]){"cycles=4", NULL},
    .metrics = (const char *const[]){"joins_threads", NULL},
    .iterate = iterate,
    .check = check,
};
