/* Tasks that block, as on I/O: the time falls with the workers, whatever the cores. */
#include "kit/clock.h"
#include "kit/feed.h"

enum { TASKS, DURATION, FROM };

static const pb_option options[] = {
    [TASKS] = {"tasks", PB_OPTION_INTEGER, 1, FEED_MAX_TASKS, "20", "how many tasks"},
    [DURATION] = {"duration", PB_OPTION_DURATION, 0, 3600e9, "1ms", "how long each one sleeps"},
    [FROM] = FEED_FROM_OPTION,
    {0},
};

static int64_t duration_ns;

static void task(void *number)
{
    clock_sleep(duration_ns);
    tally_task((uintptr_t)number);
}

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    feed_demand(demands, &values[FROM], values[TASKS].real);
    demands->quiet_ns = values[DURATION].integer;
    return NULL;
}

static void set_up(workload_run *run)
{
    duration_ns = run->options[DURATION].integer;
    feed_set_up(run, (feed_plan){task, (uint64_t)run->options[TASKS].integer,
                                 .from = (feed_source)run->options[FROM].integer});
}

const workload sleep_workload = {
    .name = "sleep",
    .summary = "tasks that block for a fixed time",
    .options = options,
    .small = (const char *const[]){"tasks=8:duration=200us", NULL},
    .resolve = resolve,
    .set_up = set_up,
    FEED_STEPS,
};
