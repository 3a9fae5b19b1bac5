#ifndef WORKLOADS_KIT_CLOCK_H
#define WORKLOADS_KIT_CLOCK_H

#include <stdint.h>
#include <time.h>

int64_t clock_read_ns(clockid_t clock);

static inline int64_t clock_now_ns(void) { return clock_read_ns(CLOCK_MONOTONIC); }

/* Sleeps until clock_now_ns() reaches the deadline, through any signals. */
void clock_sleep_until(int64_t deadline_ns);

static inline void clock_sleep(int64_t duration_ns)
{
    clock_sleep_until(clock_now_ns() + duration_ns);
}

#endif
