/* Unbalanced Tree Search (Olivier et al., LCPC 2006): count a tree in which a node's SHA-1 state
 * decides its children, so that no subtree's size is known before it has been walked. A node halves
 * its children with joins. */
#include "kit/fork.h"
#include "kit/large_stack.h"
#include "kit/tally.h"

#include <endian.h>
#include <math.h>
#include <nettle/sha1.h>
#include <stdlib.h>
#include <string.h>

enum { SHAPE, SEED, B, DEPTH, ROOT, Q, M };
enum { GEOMETRIC, BINOMIAL };
enum { MAX_CHILDREN = 100, MAX_DEPTH = 100000 };

static const pb_option options[] = {
    [SHAPE] = {"shape", PB_OPTION_CHOICE, 0, 0, "geometric", "how children are drawn",
               "geometric|binomial"},
    [SEED] = {"seed", PB_OPTION_INTEGER, 0, UINT32_MAX, "19", "picks the tree"},
    [B] = {"b", PB_OPTION_REAL, 0.001, MAX_CHILDREN, "4", "geometric: the mean children of a node"},
    [DEPTH] = {"depth", PB_OPTION_INTEGER, 0, MAX_DEPTH - 1, "8",
               "geometric: the depth at which nodes have no children"},
    [ROOT] = {"root", PB_OPTION_INTEGER, 0, 1e9, "2000", "binomial: the children of the root"},
    [Q] = {"q", PB_OPTION_REAL, 0, 1, "0.124875", "binomial: the chance that a node has children"},
    [M] = {"m", PB_OPTION_INTEGER, 1, MAX_CHILDREN, "8", "binomial: how many it then has"},
    {0},
};

/* Several times the frames of a join in any peer, since a thread that steals while it waits puts
 * one path on top of another. It is only address space until it is used. */
enum { STACK_PER_JOIN = 16 << 10, LEAST_STACK = 8 << 20 };

static struct {
    _Alignas(128) bool binomial; /* a line that nothing writes while tasks run */
    uint32_t depth, root_children, m;
    double q, log_of_miss;
} shape;

typedef struct node {
    uint32_t state[SHA1_DIGEST_SIZE / sizeof(uint32_t)];
    uint32_t depth, children;
} node;

/* Children `begin` to `end` of a node, and the nodes counted in and under them. */
typedef struct siblings {
    const node *parent;
    uint32_t begin, end;
    uint64_t nodes;
} siblings;

typedef struct uts {
    node root;
    uint64_t nodes, expected_nodes;
    size_t stack_size; /* 0 if the system's will do */
} uts;

static uint32_t count_children(const node *self)
{
    double u = (double)(be32toh(self->state[4]) & 0x7fffffff) / 0x1p31;
    if (shape.binomial)
        return self->depth == 0 ? shape.root_children : u < shape.q ? shape.m : 0;
    if (self->depth >= shape.depth)
        return 0;
    double children = log(1 - u) / shape.log_of_miss;
    return children < MAX_CHILDREN ? (uint32_t)children : MAX_CHILDREN;
}

/* Not inlined, to keep the hash's context out of the frames of a deep recursion. */
__attribute__((noinline)) static node make_node(const void *prefix, size_t size, uint32_t number,
                                                uint32_t depth)
{
    uint8_t message[SHA1_DIGEST_SIZE + sizeof number];
    number = htobe32(number);
    memcpy(message, prefix, size);
    memcpy(message + size, &number, sizeof number);
    node made = {.depth = depth};
    struct sha1_ctx hash;
    sha1_init(&hash);
    sha1_update(&hash, size + sizeof number, message);
    sha1_digest(&hash, sizeof made.state, (uint8_t *)made.state);
    made.children = count_children(&made);
    tally_tick();
    return made;
}

static node child_of(const node *parent, uint32_t index)
{
    return make_node(parent->state, sizeof parent->state, index, parent->depth + 1);
}

static uint64_t count_from(const node *self);

static void visit(void *arg)
{
    siblings *self = arg;
    if (self->end - self->begin == 1) {
        node child = child_of(self->parent, self->begin);
        self->nodes ^= count_from(&child);
        return;
    }
    uint32_t middle = self->begin + (self->end - self->begin) / 2;
    siblings left = {self->parent, self->begin, middle}, right = {self->parent, middle, self->end};
    pb_join(fork_pool, visit, &left, visit, &right);
    self->nodes ^= left.nodes + right.nodes;
}

static uint64_t count_from(const node *self)
{
    siblings children = {self, 0, self->children};
    if (self->children > 0)
        visit(&children);
    return 1 + children.nodes;
}

/* Walks the tree without recursion, for its size and for the stack that a pool's threads need. */
static bool survey(workload_run *run, uts *state)
{
    node *path = workload_allocate(run, MAX_DEPTH + 1, sizeof *path);
    if (!path)
        return false;
    path[0] = state->root;
    state->expected_nodes = 1;
    size_t depth = 0, deepest = 0;
    while ((depth > 0 || path[0].children > 0) && depth < MAX_DEPTH) {
        if (path[depth].children == 0) {
            depth--;
            continue;
        }
        path[depth + 1] = child_of(&path[depth], --path[depth].children);
        state->expected_nodes++;
        if (++depth > deepest)
            deepest = depth;
    }
    free(path);
    double joins_a_level = ceil(log2(shape.binomial ? shape.m + 1 : MAX_CHILDREN));
    size_t recursion = deepest * (size_t)joins_a_level * STACK_PER_JOIN;
    state->stack_size = large_stack_needed(recursion) ? LEAST_STACK + recursion : 0;
    if (deepest == MAX_DEPTH)
        answer_give_verdict(&run->answer, ANSWER_FAILED, "the tree is %d or more deep", MAX_DEPTH);
    return deepest < MAX_DEPTH;
}

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    (void)demands;
    if (!values[SHAPE].given && (values[ROOT].given || values[Q].given || values[M].given))
        return "root, q and m describe a binomial tree: add shape=binomial";
    if (values[SHAPE].integer == GEOMETRIC)
        return pow(values[B].real, values[DEPTH].real) > 1e11
                   ? "the tree is too large: b to the power of depth is over 100,000,000,000"
                   : NULL;
    /* A little over 1, as in the largest published trees, which happen to end. */
    return values[Q].real * values[M].real > 1.001 || values[Q].real == 1
               ? "the tree may never end: q times m must be below 1"
               : NULL;
}

static void set_up(workload_run *run)
{
    const pb_value *values = run->options;
    shape.binomial = values[SHAPE].integer == BINOMIAL;
    shape.depth = (uint32_t)values[DEPTH].integer;
    shape.root_children = (uint32_t)values[ROOT].integer;
    shape.m = (uint32_t)values[M].integer;
    shape.q = values[Q].real;
    shape.log_of_miss = log(1 - 1 / (1 + values[B].real));

    uts *state = run->state;
    static const uint8_t zeros[16];
    state->root = make_node(zeros, sizeof zeros, (uint32_t)values[SEED].integer, 0);
    if (survey(run, state))
        fork_start_pool(run, state->stack_size);
}

static void count_tree(void *arg)
{
    uts *state = arg;
    state->nodes ^= count_from(&state->root);
}

static void enter_pool(void *state) { pb_enter(fork_pool, count_tree, state); }

static void iterate(workload_run *run)
{
    uts *state = run->state;
    state->nodes = 0;
    if (state->stack_size == 0) {
        enter_pool(state);
        return;
    }
    /* Whoever enters may become a worker, and so needs a worker's stack. */
    int error = large_stack_call(state->stack_size, enter_pool, state);
    if (error)
        answer_give_verdict(&run->answer, ANSWER_FAILED, "no thread: %s", strerror(error));
}

static void check(workload_run *run)
{
    const uts *state = run->state;
    run->answer.result = state->nodes;
    fork_expect_tasks(&run->answer, state->nodes, state->expected_nodes);
}

const workload uts_workload = {
    .name = "uts",
    .summary = "Unbalanced Tree Search: count a tree whose shape cannot be foreseen",
    .options = options,
    .needs = NEEDS_JOIN | NEEDS_EVERY_TASK,
    .small = (const char *const[]){"depth=4", "shape=binomial:root=100:q=0.2:m=4", NULL},
    .state_size = sizeof(uts),
    .resolve = resolve,
    .set_up = set_up,
    .iterate = iterate,
    .check = check,
};
