/* When tasks arrive and how long they take: the same numbers from the same seed, for every pool. */
#ifndef WORKLOADS_EXPERIMENTS_SCHEDULE_H
#define WORKLOADS_EXPERIMENTS_SCHEDULE_H

#include "experiments/open_loop.h"

typedef struct dice {
    uint64_t state; /* any seed */
} dice;

/* Strictly between 0 and 1. */
double dice_uniform(dice *rolled);

typedef enum arrival_pattern { ARRIVE_POISSON, ARRIVE_EVEN, ARRIVE_BURSTY } arrival_pattern;

/* Gives `count` tasks their due times within `duration_ns`, in order. Bursty arrivals are a Poisson
 * process of groups of `burst` tasks. */
void schedule_arrivals(open_task *tasks, size_t count, int64_t duration_ns, arrival_pattern pattern,
                       size_t burst, dice *rolled);

typedef enum service_shape { SERVE_FIXED, SERVE_EXPONENTIAL, SERVE_HEAVY } service_shape;

/* The heavy tail is Pareto's with index 1.5, cut off at a thousand times the mean. */
int64_t schedule_service_ns(int64_t mean_ns, service_shape shape, dice *rolled);

/* What schedule_service_ns never exceeds. */
double schedule_longest_service_ns(int64_t mean_ns, service_shape shape);

#endif
