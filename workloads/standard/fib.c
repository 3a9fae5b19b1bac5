/* Fibonacci by its recurrence, forking at every call: the cost of a join alone. */
#include "kit/fork.h"
#include "kit/tally.h"

enum { N };

static const pb_option options[] = {
    [N] = {"n", PB_OPTION_INTEGER, 0, 46, "27", "which Fibonacci number"},
    {0},
};

/* A sum is F(n) in its low half and the leaves in its high half. Both fit up to n = 46. */
#define ONE_LEAF (UINT64_C(1) << 32)

enum { N_THAT_SHOWS_PROGRESS = 12 };

typedef struct call {
    uint64_t n, sum;
} call;

static void fib(void *arg)
{
    call *self = arg;
    if (self->n < 2) {
        self->sum ^= ONE_LEAF + self->n;
        return;
    }
    call left = {self->n - 1}, right = {self->n - 2};
    if (__builtin_expect(self->n == N_THAT_SHOWS_PROGRESS, 0))
        tally_tick();
    pb_join(fork_pool, fib, &left, fib, &right);
    self->sum ^= left.sum + right.sum;
}

static void set_up(workload_run *run) { fork_start_pool(run, 0); }

static void iterate(workload_run *run)
{
    call *root = run->state;
    *root = (call){(uint64_t)run->options[N].integer};
    pb_enter(run->pool, fib, root);
}

static void check(workload_run *run)
{
    const call *root = run->state;
    uint64_t number = 0, next = 1;
    for (uint64_t i = 0; i < root->n; i++) {
        next += number;
        number = next - number;
    }
    /* The root and one task a fork, which is as many as there are leaves. */
    fork_expect_tasks(&run->answer, root->sum / ONE_LEAF, next);
    answer_expect_result(&run->answer, root->sum % ONE_LEAF, number);
}

const workload fib_workload = {
    .name = "fib",
    .summary = "Fibonacci with a fork at every call: the cost of a join",
    .options = options,
    .needs = NEEDS_JOIN | NEEDS_EVERY_TASK,
    .small = (const char *const[]){"n=14", NULL},
    .state_size = sizeof(call),
    .set_up = set_up,
    .iterate = iterate,
    .check = check,
};
