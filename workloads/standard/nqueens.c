/* The ways to place n queens, row by row, with a fork wherever a row has several free squares: a
 * search tree of irregular shape. */
#include "kit/fork.h"
#include "kit/tally.h"

enum { N };

static const pb_option options[] = {
    [N] = {"n", PB_OPTION_INTEGER, 1, 17, "11", "the side of the board"},
    {0},
};

/* A sum is the solutions, and above them the queens placed. Both fit up to n = 17. */
#define ONE_PLACEMENT (UINT64_C(1) << 27)

/* The squares of the next row, as bits. */
typedef struct row {
    uint32_t open_columns, attacked_leftwards, attacked_rightwards;
    uint32_t to_try;
} row;

typedef struct search {
    row next;
    uint64_t sum;
} search;

typedef struct nqueens {
    search root;
    uint64_t expected_sum;
} nqueens;

static uint32_t lowest_bit(uint32_t bits) { return bits & (0 - bits); }

static row after_placing(row now, uint32_t queen)
{
    row next = {now.open_columns ^ queen, (now.attacked_leftwards | queen) << 1,
                (now.attacked_rightwards | queen) >> 1};
    next.to_try = next.open_columns & ~(next.attacked_leftwards | next.attacked_rightwards);
    return next;
}

static void explore(void *arg)
{
    search *self = arg;
    row now = self->next;
    uint64_t sum = 0;
    while (now.to_try && now.to_try == lowest_bit(now.to_try)) {
        now = after_placing(now, now.to_try);
        sum += ONE_PLACEMENT + (now.open_columns == 0);
    }
    if (now.to_try) {
        tally_tick();
        search left = {now}, right = {now};
        left.next.to_try = lowest_bit(now.to_try);
        right.next.to_try ^= left.next.to_try;
        pb_join(fork_pool, explore, &left, explore, &right);
        sum += left.sum + right.sum;
    }
    self->sum ^= sum;
}

static uint64_t explore_serially(row now)
{
    tally_tick();
    uint64_t sum = now.open_columns == 0;
    for (uint32_t rest = now.to_try; rest; rest &= rest - 1)
        sum += ONE_PLACEMENT + explore_serially(after_placing(now, lowest_bit(rest)));
    return sum;
}

static void set_up(workload_run *run)
{
    nqueens *state = run->state;
    uint32_t all = (UINT32_C(1) << run->options[N].integer) - 1;
    state->root.next = (row){.open_columns = all, .to_try = all};
    state->expected_sum = explore_serially(state->root.next);
    fork_start_pool(run, 0);
}

static void iterate(workload_run *run)
{
    search *root = &((nqueens *)run->state)->root;
    root->sum = 0;
    pb_enter(run->pool, explore, root);
}

static void check(workload_run *run)
{
    const nqueens *state = run->state;
    uint64_t sum = state->root.sum, expected = state->expected_sum;
    fork_expect_tasks(&run->answer, sum / ONE_PLACEMENT, expected / ONE_PLACEMENT);
    answer_expect_result(&run->answer, sum % ONE_PLACEMENT, expected % ONE_PLACEMENT);
}

const workload nqueens_workload = {
    .name = "nqueens",
    .summary = "count the placements of n queens: an irregular fork-join search",
    .options = options,
    .needs = NEEDS_JOIN | NEEDS_EVERY_TASK,
    .small = (const char *const[]){"n=7", NULL},
    .state_size = sizeof(nqueens),
    .set_up = set_up,
    .iterate = iterate,
    .check = check,
};
