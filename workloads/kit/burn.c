#include "kit/burn.h"

#include "kit/clock.h"

#include <stdlib.h>

enum { TRIALS = 15, TRIAL_ROUNDS = 100000 };

_Thread_local uint64_t burn_carry = 1;

static int compare_times(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

double burn_measure_round_ns(void)
{
    int64_t times[TRIALS];
    for (size_t i = 0; i < TRIALS; i++) {
        int64_t start = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
        burn(TRIAL_ROUNDS);
        times[i] = clock_read_ns(CLOCK_THREAD_CPUTIME_ID) - start;
    }
    qsort(times, TRIALS, sizeof *times, compare_times);
    int64_t median = times[TRIALS / 2];
    return (double)median / TRIAL_ROUNDS;
}
