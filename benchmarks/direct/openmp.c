#include "direct.h"

#include "kit/tally.h"
#include "peer.h"

#include <omp.h>

void direct_start(unsigned workers, bool joins)
{
    (void)joins;
    omp_set_dynamic(0);
    omp_set_num_threads((int)workers);
}

void direct_flat(uint64_t tasks)
{
#pragma omp parallel
#pragma omp single
    for (uint64_t number = 0; number < tasks; number++) {
#pragma omp task firstprivate(number)
        tally_task(number);
    }
}

static void grow(uint64_t parents, uint64_t number)
{
    tally_task(number);
    if (number >= parents)
        return;
#pragma omp task
    grow(parents, 2 * number + 1);
#pragma omp task
    grow(parents, 2 * number + 2);
}

void direct_nested(uint64_t parents)
{
#pragma omp parallel
#pragma omp single
    grow(parents, 0);
}

static uint64_t fib(uint64_t n)
{
    if (n < 2)
        return n;
    uint64_t right = 0;
#pragma omp task shared(right)
    right = fib(n - 2);
    uint64_t left = fib(n - 1);
#pragma omp taskwait
    return left + right;
}

uint64_t direct_fib(uint64_t n)
{
    uint64_t result = 0;
#pragma omp parallel
#pragma omp single
    result = fib(n);
    return result;
}

void direct_loops(size_t items, size_t repeats)
{
    size_t size = peer_piece_size(items, 0, (size_t)omp_get_max_threads());
    for (size_t repeat = 0; repeat < repeats; repeat++) {
#pragma omp parallel for schedule(nonmonotonic : dynamic)
        for (size_t begin = 0; begin < items; begin += size)
            direct_items(repeat * items, begin, begin + size < items ? begin + size : items);
    }
}
