/* Virtual time, in nanoseconds. It creeps with each step, and jumps when all threads wait for it.
 * Any thread may be held up for any time, so every jump is one that a real machine could make. */
#ifndef HARNESS_EXPLORE_CORE_TIMELINE_H
#define HARNESS_EXPLORE_CORE_TIMELINE_H

#include "explore/core/thread.h"

#include <time.h>

#define SECOND ((int64_t)1000000000)

typedef struct timeline_state {
    int64_t now;
    int64_t next_deadline; /* no wait ends before this */
    unsigned idle_skips;   /* since the last progress */
} timeline_state;

extern timeline_state timeline;

void timeline_reset(void);

/* Moves the clock, never backwards, and times out each wait that is then due. */
void timeline_advance_to(int64_t time);

/* Moves to the next deadline, if there is one, because no thread has anything better to do. */
void timeline_skip_idle_time(void);

/* The time as the current thread reads it. Polling speeds the clock up. */
int64_t timeline_read(clockid_t clock);

bool timespec_is_valid(const struct timespec *time);

/* Deadlines for a blocker. NULL, or a time that is years away, gives NO_DEADLINE. */
int64_t deadline_at(clockid_t clock, const struct timespec *time);
int64_t deadline_after(const struct timespec *duration);

static inline struct timespec timespec_of(int64_t nanoseconds)
{
    return (struct timespec){nanoseconds / SECOND, nanoseconds % SECOND};
}

#endif
