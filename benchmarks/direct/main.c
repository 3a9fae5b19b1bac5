/* Times one peer's direct calls, checks the answers, and prints nanoseconds a task. */
#include "direct.h"

#include "kit/burn.h"
#include "kit/clock.h"
#include "kit/tally.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOOP_REPEATS = 10, LOOP_GRAIN_NS = 10, LEAST_TIME_NS = 100000000 };
enum { EXIT_USAGE = 2, EXIT_UNSUPPORTED = 3 };

typedef enum work { FLAT, NESTED, FIB, SKYNET, LOOP, WORK_COUNT } work;

/* Not a constant, since it is none in the workload. */
static uint64_t item_rounds;

void direct_task(uint64_t number) { tally_task(number); }

void direct_items(uint64_t first_number, size_t begin, size_t end)
{
    const uint64_t rounds = item_rounds;
    uint64_t sum = 0;
    for (size_t i = begin; i < end; i++) {
        burn(rounds);
        sum += tally_hash(first_number + i);
    }
    tally_merge((tally){end - begin, sum});
}

static uint64_t skynet_leaves(uint64_t depth) { return depth ? 10 * skynet_leaves(depth - 1) : 1; }

/* For fib and skynet, the count is the tasks and the sum is the result. */
static tally expectation(work kind, uint64_t size)
{
    if (kind == SKYNET) {
        uint64_t leaves = skynet_leaves(size);
        return (tally){(10 * leaves - 1) / 9, leaves * (leaves - 1) / 2};
    }
    if (kind != FIB)
        return tally_of_numbers(kind == FLAT     ? size
                                : kind == NESTED ? (UINT64_C(2) << size) - 1
                                                 : size * LOOP_REPEATS);
    tally fib = {.count = 1};
    while (size-- > 0)
        fib = (tally){fib.count + fib.sum, fib.count};
    return fib;
}

static int64_t time_once(work kind, uint64_t size, tally expected)
{
    uint64_t result = 0;
    int64_t start = clock_now_ns();
    if (kind == FLAT)
        direct_flat(size);
    else if (kind == NESTED)
        direct_nested((UINT64_C(1) << size) - 1);
    else if (kind == FIB)
        result = direct_fib(size);
    else if (kind == SKYNET)
        result = direct_skynet(skynet_leaves(size));
    else
        direct_loops(size, LOOP_REPEATS);
    int64_t elapsed = clock_now_ns() - start;
    if (result + tally_take().sum != expected.sum) {
        fputs("wrong answer\n", stderr);
        exit(EXIT_FAILURE);
    }
    return elapsed;
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"flat", "nested", "fib", "skynet", "loop"};
    work kind = FLAT;
    while (argc == 4 && kind < WORK_COUNT && strcmp(argv[1], names[kind]) != 0)
        kind++;
    uint64_t size = argc == 4 ? strtoull(argv[2], NULL, 10) : 0;
    unsigned long workers = argc == 4 ? strtoul(argv[3], NULL, 10) : 0;
    const uint64_t largest[] = {1000000000, 30, 46, 9, 1000000000, 0};
    if (size == 0 || size > largest[kind] || workers == 0 || workers > 1024) {
        fprintf(
            stderr,
            "usage: %s {flat TASKS | nested DEPTH | fib N | skynet DEPTH | loop ITEMS} WORKERS\n",
            argv[0]);
        return EXIT_USAGE;
    }
    const bool supported[] = {direct_flat, direct_nested, direct_fib, direct_skynet, direct_loops};
    if (!supported[kind])
        return EXIT_UNSUPPORTED;

    item_rounds = burn_nominal_rounds(LOOP_GRAIN_NS);
    tally expected = expectation(kind, size);
    direct_start((unsigned)workers, kind >= FIB);
    time_once(kind, size, expected);
    int64_t elapsed = 0;
    uint64_t tasks = 0;
    for (; elapsed < LEAST_TIME_NS; tasks += expected.count)
        elapsed += time_once(kind, size, expected);
    printf("%.3f\n", (double)elapsed / (double)tasks);
    return EXIT_SUCCESS;
}
