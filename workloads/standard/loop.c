/* Parallel loops, one after another. Few items show the cost of starting a loop, many that of
 * splitting it, and uneven ones how well it is balanced. */
#include "kit/burn.h"
#include "kit/fork.h"
#include "kit/tally.h"

enum { ITEMS, REPEATS, GRAIN, MIX, CHUNK };
enum { EVEN, UNEVEN };

#define MAX_ITEMS 1e10

static const pb_option options[] = {
    [ITEMS] = {"items", PB_OPTION_INTEGER, 1, MAX_ITEMS, "100000", "the items of a loop"},
    [REPEATS] = {"repeats", PB_OPTION_INTEGER, 1, MAX_ITEMS, "10", "how many loops"},
    [GRAIN] = {"grain", PB_OPTION_DURATION, 0, 1e9, "10ns",
               "the mean arithmetic of an item, as its time at 3.3 GHz"},
    [MIX] = {"mix", PB_OPTION_CHOICE, 0, 0, "even",
             "uneven: an item's work rises with its index, from none to twice the mean",
             "even|uneven"},
    [CHUNK] = {"chunk", PB_OPTION_INTEGER, 0, MAX_ITEMS, "0",
               "the range that is not split further; 0 lets the pool choose"},
    {0},
};

/* A long range tallies after about this much work, to show progress. */
enum { ROUNDS_BETWEEN_TALLIES = 1 << 20 };

typedef struct loop {
    size_t items, chunk, items_between_tallies;
    uint64_t repeats, rounds;
    double rounds_per_index; /* 0 if the loop is even */
    tally expected;
} loop;

typedef struct pass {
    const loop *plan;
    uint64_t first_number;
} pass;

static uint64_t run_items(pass self, size_t begin, size_t end)
{
    const uint64_t rounds = self.plan->rounds;
    const double slope = self.plan->rounds_per_index;
    uint64_t sum = 0;
    for (size_t i = begin; i < end; i++) {
        burn(slope > 0 ? (uint64_t)(int64_t)(slope * (double)(int64_t)i + 0.5) : rounds);
        sum += tally_hash(self.first_number + i);
    }
    return sum;
}

static void run_range(void *arg, size_t begin, size_t end)
{
    const pass *self = arg;
    while (begin < end) {
        size_t most = self->plan->items_between_tallies;
        size_t count = end - begin < most ? end - begin : most;
        tally_merge((tally){count, run_items(*self, begin, begin + count)});
        begin += count;
    }
}

static void run_loops(void *arg)
{
    const loop *plan = arg;
    for (uint64_t repeat = 0; repeat < plan->repeats; repeat++)
        pb_for(fork_pool, plan->items, plan->chunk, run_range, &(pass){plan, repeat * plan->items});
}

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    if (values[ITEMS].real * values[REPEATS].real > MAX_ITEMS)
        return "items times repeats is over 10,000,000,000";
    demands->quiet_ns = 2 * BURN_SLOWEST_FACTOR * values[GRAIN].integer;
    return NULL;
}

static void set_up(workload_run *run)
{
    const pb_value *values = run->options;
    loop *plan = run->state;
    plan->items = (size_t)values[ITEMS].integer;
    plan->repeats = (uint64_t)values[REPEATS].integer;
    plan->chunk = (size_t)values[CHUNK].integer;
    plan->rounds = burn_nominal_rounds(values[GRAIN].integer);
    plan->items_between_tallies = ROUNDS_BETWEEN_TALLIES / (plan->rounds + 1) + 1;
    if (values[MIX].integer == UNEVEN && plan->items > 1)
        plan->rounds_per_index = 2 * (double)plan->rounds / (double)(plan->items - 1);
    plan->expected = tally_of_numbers(plan->items * plan->repeats);
    fork_start_pool(run, 0);
}

static void iterate(workload_run *run) { pb_enter(run->pool, run_loops, run->state); }

static void check(workload_run *run) { tally_check(&run->answer, ((loop *)run->state)->expected); }

const workload loop_workload = {
    .name = "loop",
    .summary = "parallel loops, even or uneven, tiny to large",
    .options = options,
    .needs = NEEDS_LOOP | NEEDS_EVERY_TASK,
    .small = (const char *const[]){"items=1001:repeats=3:mix=uneven", "items=7:repeats=40:chunk=1",
                                   NULL},
    .state_size = sizeof(loop),
    .resolve = resolve,
    .set_up = set_up,
    .iterate = iterate,
    .check = check,
};
