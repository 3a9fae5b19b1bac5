/* Trees of tasks in which each submits its children and does not wait for them. The forest is
 * numbered level by level, so a task's number is all that it needs. */
#include "kit/feed.h"
#include "kit/submit.h"

enum { ROOTS, FANOUT, DEPTH, FROM };

static const pb_option options[] = {
    [ROOTS] = {"roots", PB_OPTION_INTEGER, 1, FEED_MAX_TASKS, "1", "how many trees"},
    [FANOUT] = {"fanout", PB_OPTION_INTEGER, 1, FEED_MAX_TASKS, "2",
                "the children of each task above the leaves"},
    /* A pool that runs children in their parent needs a stack this deep. */
    [DEPTH] = {"depth", PB_OPTION_INTEGER, 0, 10000, "14", "the levels below a root"},
    [FROM] = FEED_FROM_OPTION,
    {0},
};

static struct {
    _Alignas(128) pb_pool *pool; /* a line that nothing writes while tasks run */
    uint64_t roots, fanout, parents;
} forest;

/* Apart, so that a leaf saves no registers. */
__attribute__((noinline)) static void spawn_children(uint64_t parent);

static void task(void *arg)
{
    uint64_t number = (uintptr_t)arg;
    tally_task(number);
    if (number < forest.parents)
        spawn_children(number);
}

static void spawn_children(uint64_t parent)
{
    uint64_t child = forest.roots + parent * forest.fanout, end = child + forest.fanout;
    do
        submit_child(forest.pool, task, (void *)(uintptr_t)child);
    while (++child < end);
}

typedef struct forest_size {
    double parents, leaves;
} forest_size;

static forest_size size_of(const pb_value *values)
{
    forest_size size = {.leaves = values[ROOTS].real};
    for (int64_t level = 0; level < values[DEPTH].integer; level++) {
        size.parents += size.leaves;
        size.leaves *= values[FANOUT].real;
    }
    return size;
}

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    forest_size size = size_of(values);
    /* A first-in, first-out pool holds all the leaves at once. */
    feed_demand(demands, &values[FROM], size.leaves);
    if (size.parents > 0)
        demands->needs |= NEEDS_NESTED_SUBMIT;
    return size.parents + size.leaves > FEED_MAX_TASKS
               ? "the tree is too large for memory: it has more than 10,000,000,000 tasks"
               : NULL;
}

static void set_up(workload_run *run)
{
    forest_size size = size_of(run->options);
    forest.roots = (uint64_t)run->options[ROOTS].integer;
    forest.fanout = (uint64_t)run->options[FANOUT].integer;
    forest.parents = (uint64_t)size.parents;
    feed_set_up(run, (feed_plan){task, forest.roots, .spawned = forest.parents * forest.fanout,
                                 .from = (feed_source)run->options[FROM].integer});
    forest.pool = run->pool;
}

const workload nested_workload = {
    .name = "nested",
    .summary = "trees of tasks that submit tasks",
    .options = options,
    .small = (const char *const[]){"roots=3:fanout=2:depth=7", "roots=1:fanout=600:depth=1", NULL},
    .resolve = resolve,
    .set_up = set_up,
    FEED_STEPS,
};
