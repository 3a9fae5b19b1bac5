/* Tasks that do nothing but say that they ran: the cost of the pool alone. */
#include "kit/feed.h"

enum { TASKS, PRODUCERS, FROM };

static const pb_option options[] = {
    [TASKS] = {"tasks", PB_OPTION_INTEGER, 1, FEED_MAX_TASKS, "20000", "how many tasks"},
    [PRODUCERS] = {"producers", PB_OPTION_INTEGER, 1, 1024, "1",
                   "outside threads that share the submitting"},
    [FROM] = FEED_FROM_OPTION,
    {0},
};

static void task(void *number) { tally_task((uintptr_t)number); }

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    feed_demand(demands, &values[FROM], values[TASKS].real);
    if (values[PRODUCERS].integer == 1)
        return NULL;
    demands->needs |= NEEDS_MANY_PRODUCERS;
    return values[FROM].integer == FEED_INSIDE
               ? "producers are outside threads, so from=inside allows only one"
               : NULL;
}

static void set_up(workload_run *run)
{
    feed_set_up(run, (feed_plan){task, (uint64_t)run->options[TASKS].integer,
                                 .producers = (unsigned)run->options[PRODUCERS].integer,
                                 .from = (feed_source)run->options[FROM].integer});
}

const workload empty_workload = {
    .name = "empty",
    .summary = "tasks that do nothing: the cost of the pool alone",
    .options = options,
    .small =
        (const char *const[]){"tasks=600", "tasks=600:producers=3", "tasks=600:from=inside", NULL},
    .resolve = resolve,
    .set_up = set_up,
    FEED_STEPS,
};
