/* What the inline fork-join fast path costs: fib with pb_fork_wanted on one worker of the default
 * pool and no cut-off, against plain recursion. Both make one real call a fork, and none for a
 * leaf. */
#include "kit/clock.h"

#include <math.h>
#include <poolbench/pool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 21 };

typedef struct call {
    uint64_t n, result;
} call;

static pb_pool *pool;

/* Keeps the compiler from turning the second call into a loop, or from sharing equal calls. */
static inline uint64_t opaque(uint64_t value)
{
    __asm__ volatile("" : "+r"(value));
    return value;
}

__attribute__((noinline, aligned(64))) static uint64_t plain_node(uint64_t n);
__attribute__((noinline, aligned(64))) static uint64_t forking_node(uint64_t n);

static inline uint64_t plain_fib(uint64_t n) { return n < 2 ? n : plain_node(n); }
static inline uint64_t forking_fib(uint64_t n) { return n < 2 ? n : forking_node(n); }

static uint64_t plain_node(uint64_t n)
{
    uint64_t left = plain_fib(n - 1);
    return left + opaque(plain_fib(n - 2));
}

static void forking_task(void *arg) { ((call *)arg)->result = forking_fib(((call *)arg)->n); }

__attribute__((noinline)) static uint64_t fork_both(uint64_t n)
{
    call left = {n - 1}, right = {n - 2};
    pb_join(pool, forking_task, &left, forking_task, &right);
    return left.result + right.result;
}

static uint64_t forking_node(uint64_t n)
{
    if (pb_fork_wanted())
        return fork_both(n);
    uint64_t left = forking_fib(n - 1);
    return left + opaque(forking_fib(n - 2));
}

int main(int argc, char **argv)
{
    uint64_t n = argc == 2 ? strtoull(argv[1], NULL, 10) : 35;
    if (argc > 2 || n < 2 || n > 50) {
        fprintf(stderr, "usage: %s [N], with N from 2 to 50\n", argv[0]);
        return 2;
    }
    if (pb_pool_create(&pool, NULL, &(pb_config){.workers = 1, .caller_enters = true}) != PB_OK) {
        fprintf(stderr, "%s\n", pb_last_error());
        return EXIT_FAILURE;
    }
    double plain_ns = INFINITY, forking_ns = INFINITY;
    bool right = true;
    for (int round = 0; round < ROUNDS; round++) {
        call root = {n};
        int64_t start = clock_now_ns();
        uint64_t expected = plain_fib(n);
        int64_t middle = clock_now_ns();
        pb_enter(pool, forking_task, &root);
        forking_ns = fmin(forking_ns, (double)(clock_now_ns() - middle));
        plain_ns = fmin(plain_ns, (double)(middle - start));
        right &= root.result == expected;
    }
    pb_pool_destroy(pool);
    if (!right) {
        fputs("wrong answer\n", stderr);
        return EXIT_FAILURE;
    }
    double forks = (double)(plain_fib(n + 1) - 1);
    printf("fib(%d), best of %d, ns a fork: plain %.2f, fork-join %.2f, ratio %.2f\n", (int)n,
           ROUNDS, plain_ns / forks, forking_ns / forks, forking_ns / plain_ns);
    return EXIT_SUCCESS;
}
