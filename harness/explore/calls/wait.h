/* What the blocking calls share: time limits, interruption, and the record of which were reached.
 */
#ifndef HARNESS_EXPLORE_CALLS_WAIT_H
#define HARNESS_EXPLORE_CALLS_WAIT_H

#include "explore/core/timeline.h"
#include "verify/c11_status.h"

#include <errno.h>

typedef struct time_limit {
    bool only_try;
    clockid_t clock;
    const struct timespec *until; /* or NULL */
} time_limit;

#define UNLIMITED ((time_limit){0})
#define ONLY_TRY ((time_limit){.only_try = true})
#define UNTIL(on_clock, time) ((time_limit){.clock = (on_clock), .until = (time)})

/* The error of a call that finds it must wait and may not, or 0. */
static inline int refusal_to_wait(time_limit limit, int busy)
{
    if (limit.only_try)
        return busy;
    return timespec_is_valid(limit.until) ? 0 : EINVAL;
}

static inline int64_t deadline_of(time_limit limit)
{
    return deadline_at(limit.clock, limit.until);
}

/* Whether a signal handler of the application's interrupts the wait that the current thread is
 * about to begin. None does if the thread blocks signals. */
bool wait_is_interrupted(void);

/* Whether the wait that is about to begin ends for no reason. The others may run meanwhile. */
bool wait_ends_spuriously(void);

/* Wakes any one of the blocked `candidates`, of which there is at least one. */
thread *wake_one_of(bit_set candidates);

void blocking_call_reached(void);
void blocking_calls_report(void);

/* For the calls that return -1 and set errno. */
static inline int with_errno(int error)
{
    if (error)
        errno = error;
    return error ? -1 : 0;
}

#endif
