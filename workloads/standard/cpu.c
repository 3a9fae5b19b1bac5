/* Independent tasks with a fixed amount of arithmetic each. */
#include "kit/burn.h"
#include "kit/feed.h"

enum { TASKS, GRAIN, MIX, FROM };
enum { EVEN, UNEVEN };

static const pb_option options[] = {
    [TASKS] = {"tasks", PB_OPTION_INTEGER, 1, FEED_MAX_TASKS, "2000", "how many tasks"},
    [GRAIN] = {"grain", PB_OPTION_DURATION, 0, 60e9, "5us",
               "the mean arithmetic of a task, as its time at 3.3 GHz"},
    [MIX] = {"mix", PB_OPTION_CHOICE, 0, 0, "even",
             "uneven: one task in 16 is 49 times as long as the others", "even|uneven"},
    [FROM] = FEED_FROM_OPTION,
    {0},
};

/* In quarters of the grain: (15 * 1 + 49) / 16 is 4. */
enum { LIGHT_QUARTERS = 1, HEAVY_QUARTERS = 49 };

static uint64_t light_rounds, heavy_rounds;

static void task(void *number)
{
    /* By the hash, so that dealing tasks out in turn does not give one worker all the heavy ones.
     */
    uint64_t hash = tally_hash((uintptr_t)number);
    burn(hash >> 60 == 15 ? heavy_rounds : light_rounds);
    tally_add(hash);
}

static int64_t task_ns(const pb_value *values, int quarters_if_uneven)
{
    return values[GRAIN].integer * (values[MIX].integer == UNEVEN ? quarters_if_uneven : 4) / 4;
}

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    feed_demand(demands, &values[FROM], values[TASKS].real);
    demands->quiet_ns = BURN_SLOWEST_FACTOR * task_ns(values, HEAVY_QUARTERS);
    return NULL;
}

static void set_up(workload_run *run)
{
    light_rounds = burn_nominal_rounds(task_ns(run->options, LIGHT_QUARTERS));
    heavy_rounds = burn_nominal_rounds(task_ns(run->options, HEAVY_QUARTERS));
    feed_set_up(run, (feed_plan){task, (uint64_t)run->options[TASKS].integer,
                                 .from = (feed_source)run->options[FROM].integer});
}

const workload cpu_workload = {
    .name = "cpu",
    .summary = "independent tasks with a fixed amount of arithmetic",
    .options = options,
    .small = (const char *const[]){"tasks=200:grain=2us:mix=uneven", NULL},
    .resolve = resolve,
    .set_up = set_up,
    FEED_STEPS,
};
