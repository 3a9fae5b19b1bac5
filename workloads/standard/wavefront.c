/* A grid in which a cell needs the one above it and the one to its left. Whichever of the two ends
 * last submits it, so the parallelism grows along the diagonals and shrinks again. */
#include "kit/burn.h"
#include "kit/feed.h"
#include "kit/submit.h"

#include <stdlib.h>

enum { SIZE, GRAIN, FROM };

static const pb_option options[] = {
    /* A pool that runs children in their parent needs a stack twice this deep. */
    [SIZE] = {"size", PB_OPTION_INTEGER, 1, 5000, "128", "the side of the grid"},
    [GRAIN] = {"grain", PB_OPTION_DURATION, 0, 60e9, "500ns",
               "the arithmetic of a cell, as its time at 3.3 GHz"},
    [FROM] = FEED_FROM_OPTION,
    {0},
};

typedef struct cell {
    uint64_t paths; /* from the first cell to this one, modulo 2^64 */
    atomic_uint unmet;
    uint32_t column;
} cell;

static struct {
    _Alignas(128) pb_pool *pool; /* a line that nothing writes while tasks run */
    cell *cells;
    size_t size, count;
    uint64_t rounds, expected_paths;
} grid;

static void count_paths(size_t number)
{
    cell *self = &grid.cells[number];
    uint64_t above = number >= grid.size ? grid.cells[number - grid.size].paths : 0;
    self->paths = (number == 0) + above + (self->column > 0 ? self[-1].paths : 0);
}

static void task(void *arg);

static void meet_need(size_t number)
{
    /* Pairs with the other neighbour's decrement, so that the last one carries both results. */
    if (atomic_fetch_sub_explicit(&grid.cells[number].unmet, 1, memory_order_acq_rel) == 1)
        submit_child(grid.pool, task, (void *)number);
}

static void task(void *arg)
{
    size_t number = (uintptr_t)arg;
    burn(grid.rounds);
    count_paths(number);
    tally_task(number);
    if (number + grid.size < grid.count)
        meet_need(number + grid.size);
    if (grid.cells[number].column + 1 < grid.size)
        meet_need(number + 1);
}

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    feed_demand(demands, &values[FROM], values[SIZE].real);
    demands->bytes += values[SIZE].real * values[SIZE].real * sizeof(cell);
    demands->quiet_ns += BURN_SLOWEST_FACTOR * values[GRAIN].integer;
    return NULL;
}

static void prepare(workload_run *run)
{
    (void)run;
    for (size_t row = 0; row < grid.size; row++)
        for (uint32_t column = 0; column < grid.size; column++)
            grid.cells[row * grid.size + column] =
                (cell){.unmet = (unsigned)(row > 0) + (unsigned)(column > 0), .column = column};
}

static void set_up(workload_run *run)
{
    grid.size = (size_t)run->options[SIZE].integer;
    grid.count = grid.size * grid.size;
    grid.rounds = burn_nominal_rounds(run->options[GRAIN].integer);
    grid.cells = workload_allocate(run, grid.count, sizeof(cell));
    if (!grid.cells)
        return;
    prepare(run);
    for (size_t number = 0; number < grid.count; number++)
        count_paths(number);
    grid.expected_paths = grid.cells[grid.count - 1].paths;
    feed_set_up(run, (feed_plan){task, 1, .spawned = grid.count - 1,
                                 .from = (feed_source)run->options[FROM].integer});
    grid.pool = run->pool;
}

static void check(workload_run *run)
{
    feed_check(run);
    answer_expect_result(&run->answer, grid.cells[grid.count - 1].paths, grid.expected_paths);
}

static void tear_down(workload_run *run)
{
    feed_tear_down(run);
    free(grid.cells);
}

const workload wavefront_workload = {
    .name = "wavefront",
    .summary = "a grid of tasks that each depend on two others",
    .options = options,
    .needs = NEEDS_NESTED_SUBMIT,
    .small = (const char *const[]){"size=24:grain=100ns", NULL},
    .state_size = sizeof(feed),
    .resolve = resolve,
    .set_up = set_up,
    .prepare = prepare,
    .iterate = feed_iterate,
    .check = check,
    .tear_down = tear_down,
};
