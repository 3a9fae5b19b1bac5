/* Sleeps, yields and clocks. */
#ifndef HARNESS_EXPLORE_CALLS_SLEEP_H
#define HARNESS_EXPLORE_CALLS_SLEEP_H

#include "explore/calls/wait.h"

/* Each returns 0 or an errno value. `left` may be NULL. */
int sleep_for(const struct timespec *duration, struct timespec *left);
int yield_turn(void);
int read_clock(clockid_t clock, struct timespec *time);

#endif
