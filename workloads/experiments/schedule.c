#include "experiments/schedule.h"

#include <math.h>

#define PARETO_INDEX 1.5

/* SplitMix64. */
double dice_uniform(dice *rolled)
{
    uint64_t bits = rolled->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    bits ^= bits >> 31;
    return ((double)(bits >> 12) + 0.5) * 0x1p-52;
}

/* A Poisson process with a known count is that many uniform times in order. Fixing the count makes
 * the offered rate exact, however short the run. */
static void schedule_groups(open_task *tasks, size_t count, double duration_ns, size_t group,
                            dice *rolled)
{
    size_t groups_left = (count + group - 1) / group;
    double share_ahead = 1;
    for (size_t i = 0; i < count; i++) {
        if (i % group == 0)
            share_ahead *= pow(dice_uniform(rolled), 1 / (double)groups_left--);
        tasks[i].due_ns = (int64_t)(duration_ns * (1 - share_ahead));
    }
}

void schedule_arrivals(open_task *tasks, size_t count, int64_t duration_ns, arrival_pattern pattern,
                       size_t burst, dice *rolled)
{
    if (pattern != ARRIVE_EVEN) {
        schedule_groups(tasks, count, (double)duration_ns, pattern == ARRIVE_BURSTY ? burst : 1,
                        rolled);
        return;
    }
    for (size_t i = 0; i < count; i++)
        tasks[i].due_ns = (int64_t)((double)duration_ns * (double)(i + 1) / (double)count);
}

double schedule_longest_service_ns(int64_t mean_ns, service_shape shape)
{
    /* The smallest roll is 2^-53, whose logarithm is above -37. */
    static const double times_mean[] = {
        [SERVE_FIXED] = 1, [SERVE_EXPONENTIAL] = 37, [SERVE_HEAVY] = 1000};
    return (double)mean_ns * times_mean[shape];
}

int64_t schedule_service_ns(int64_t mean_ns, service_shape shape, dice *rolled)
{
    double roll = dice_uniform(rolled), times_mean = 1;
    if (shape == SERVE_EXPONENTIAL)
        times_mean = -log(roll);
    else if (shape == SERVE_HEAVY)
        times_mean = (1 - 1 / PARETO_INDEX) * pow(roll, -1 / PARETO_INDEX);
    return (int64_t)fmin((double)mean_ns * times_mean, schedule_longest_service_ns(mean_ns, shape));
}
