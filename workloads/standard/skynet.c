/* Skynet: a tree with ten children a node, which sums the numbers of its leaves. A node halves its
 * children with joins. */
#include "kit/fork.h"
#include "kit/tally.h"

enum { DEPTH };

static const pb_option options[] = {
    [DEPTH] = {"depth", PB_OPTION_INTEGER, 0, 9, "5", "the levels below the root"},
    {0},
};

enum { CHILDREN = 10, LEAVES_THAT_SHOW_PROGRESS = 1000 };

/* Some of a node's children. Leaves count from 1 here, so that no sum is zero. */
typedef struct siblings {
    uint32_t first_leaf, count;
    uint64_t leaves_each, sum;
} siblings;

static void visit(void *arg)
{
    siblings *self = arg;
    uint32_t count = self->count;
    uint64_t leaves_each = self->leaves_each;
    if (count == 1) {
        if (leaves_each == 1) {
            self->sum ^= self->first_leaf;
            return;
        }
        if (__builtin_expect(leaves_each == LEAVES_THAT_SHOW_PROGRESS, 0))
            tally_tick();
        count = CHILDREN;
        leaves_each /= CHILDREN;
    }
    uint32_t half = count / 2;
    siblings left = {self->first_leaf, half, leaves_each};
    siblings right = {self->first_leaf + half * (uint32_t)leaves_each, count - half, leaves_each};
    pb_join(fork_pool, visit, &left, visit, &right);
    self->sum ^= left.sum + right.sum;
}

static void set_up(workload_run *run) { fork_start_pool(run, 0); }

static void prepare(workload_run *run)
{
    siblings *root = run->state;
    *root = (siblings){.first_leaf = 1, .count = 1, .leaves_each = 1};
    for (int64_t level = 0; level < run->options[DEPTH].integer; level++)
        root->leaves_each *= CHILDREN;
}

static void iterate(workload_run *run) { pb_enter(run->pool, visit, run->state); }

static void check(workload_run *run)
{
    const siblings *root = run->state;
    uint64_t leaves = root->leaves_each;
    run->answer.tasks = (leaves * CHILDREN - 1) / (CHILDREN - 1);
    answer_expect_result(&run->answer, root->sum - leaves, leaves * (leaves - 1) / 2);
}

const workload skynet_workload = {
    .name = "skynet",
    .summary = "a fork-join tree of ten children a node, which sums its leaves' numbers",
    .options = options,
    .needs = NEEDS_JOIN | NEEDS_EVERY_TASK,
    .small = (const char *const[]){"depth=3", NULL},
    .state_size = sizeof(siblings),
    .set_up = set_up,
    .prepare = prepare,
    .iterate = iterate,
    .check = check,
};
