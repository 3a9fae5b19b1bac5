/* The product of two square matrices, as a parallel loop over the tiles of the result. The entries
 * are small whole numbers, so every sum is exact. */
#include "kit/fork.h"
#include "kit/tally.h"

#include <stdlib.h>
#include <string.h>

enum { N, TILE };

static const pb_option options[] = {
    [N] = {"n", PB_OPTION_INTEGER, 1, 32768, "320", "the side of the matrices"},
    [TILE] = {"tile", PB_OPTION_INTEGER, 1, 1024, "32",
              "the side of one task's part of the result"},
    {0},
};

typedef struct matmul {
    size_t n, tile, tiles_across;
    double *a, *b, *product;
} matmul;

static size_t tile_end(const matmul *state, size_t begin)
{
    return begin + state->tile < state->n ? begin + state->tile : state->n;
}

static void add_scaled(double *restrict to, const double *restrict from, double scale, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] += scale * from[i];
}

static void multiply_tile(const matmul *state, size_t top, size_t left)
{
    size_t n = state->n, width = tile_end(state, left) - left;
    for (size_t block = 0; block < n; block += state->tile)
        for (size_t row = top; row < tile_end(state, top); row++)
            for (size_t k = block; k < tile_end(state, block); k++)
                add_scaled(&state->product[row * n + left], &state->b[k * n + left],
                           state->a[row * n + k], width);
}

static void multiply_tiles(void *arg, size_t begin, size_t end)
{
    const matmul *state = arg;
    for (size_t tile = begin; tile < end; tile++) {
        multiply_tile(state, tile / state->tiles_across * state->tile,
                      tile % state->tiles_across * state->tile);
        tally_task(tile);
    }
}

static void multiply(void *arg)
{
    const matmul *state = arg;
    pb_for(fork_pool, state->tiles_across * state->tiles_across, 1, multiply_tiles, arg);
}

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    int64_t n = values[N].integer, tile = values[TILE].integer;
    demands->bytes = (double)(3 * n * n) * sizeof(double);
    demands->quiet_ns = 20 * n * n + 10 * n * tile * tile;
    return NULL;
}

/* On a line's boundary, so that tiles of whole lines share none. */
static double *new_matrix(workload_run *run, size_t n)
{
    void *matrix = NULL;
    if (posix_memalign(&matrix, 128, n * n * sizeof(double)) != 0)
        answer_give_verdict(&run->answer, ANSWER_FAILED, "out of memory");
    return matrix;
}

static void set_up(workload_run *run)
{
    matmul *state = run->state;
    size_t n = (size_t)run->options[N].integer, tile = (size_t)run->options[TILE].integer;
    *state = (matmul){
        n, tile, (n + tile - 1) / tile, new_matrix(run, n), new_matrix(run, n), new_matrix(run, n)};
    if (!state->a || !state->b || !state->product)
        return;
    for (size_t i = 0; i < n * n; i++) {
        state->a[i] = (double)(1 + (tally_hash(i) >> 61));
        state->b[i] = (double)(1 + (tally_hash(n * n + i) >> 61));
    }
    fork_start_pool(run, 0);
}

static void prepare(workload_run *run)
{
    const matmul *state = run->state;
    memset(state->product, 0, state->n * state->n * sizeof(double));
}

static void iterate(workload_run *run) { pb_enter(run->pool, multiply, run->state); }

/* The sum of the product's entries is that of A's column sums times B's row sums. All entries are
 * positive, so a term that is missing shows. */
static void check(workload_run *run)
{
    const matmul *state = run->state;
    size_t n = state->n;
    tally_check(&run->answer, tally_of_numbers(state->tiles_across * state->tiles_across));
    double sum = 0, expected = 0;
    for (size_t k = 0; k < n; k++) {
        double column_of_a = 0, row_of_b = 0;
        for (size_t i = 0; i < n; i++) {
            column_of_a += state->a[i * n + k];
            row_of_b += state->b[k * n + i];
            sum += state->product[k * n + i];
        }
        expected += column_of_a * row_of_b;
    }
    answer_expect_result(&run->answer, (uint64_t)sum, (uint64_t)expected);
}

static void tear_down(workload_run *run)
{
    matmul *state = run->state;
    free(state->a);
    free(state->b);
    free(state->product);
}

const workload matmul_workload = {
    .name = "matmul",
    .summary = "a matrix product, as a parallel loop over tiles",
    .options = options,
    .needs = NEEDS_LOOP | NEEDS_EVERY_TASK,
    .small = (const char *const[]){"n=37:tile=8", NULL},
    .state_size = sizeof(matmul),
    .resolve = resolve,
    .set_up = set_up,
    .prepare = prepare,
    .iterate = iterate,
    .check = check,
    .tear_down = tear_down,
};
