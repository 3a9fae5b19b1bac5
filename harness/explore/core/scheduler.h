/* Runs one thread at a time, and finds deadlocks and livelocks.
 *
 * Threads change places only at a step, which comes before each atomic, volatile or pthread
 * operation. That loses nothing: an order of plain accesses that matters is a data race. */
#ifndef HARNESS_EXPLORE_CORE_SCHEDULER_H
#define HARNESS_EXPLORE_CORE_SCHEDULER_H

#include "explore/core/thread.h"

/* Effort stands in for CPU time, and is the same on every machine. A fast-forwarded load is 1.
 * This much of it, in a fair schedule and with no progress, is a livelock. */
#define LIVELOCK_EFFORT ((uint64_t)1 << 26)

typedef struct scheduler_state {
    bit_set runnable, blocked;
    bit_set timed; /* those of the blocked that have a deadline */
    unsigned slice_left;
    uint64_t effort;
    uint64_t fair_since; /* the effort at the last progress or deviation */
    uint64_t effort_at_hogging_check;
    uint64_t livelock_effort;
} scheduler_state;

extern scheduler_state scheduler;

void scheduler_reset(uint64_t livelock_effort);
void scheduler_admit(thread *started);
_Noreturn void scheduler_retire(void);

/* A scheduling point, before an operation on `object`, which may be NULL. */
void step(const void *object);

/* The current thread offers its turn to the others. */
void give_way(void);

/* The same for a thread that has made many plain accesses, if it took no step among them. */
void give_way_if_hogging(void);

wake_cause block_on(const blocker *cause);
void wake(thread *waiter, wake_cause cause);
void wake_all(const void *object);
bit_set waiters_on(const void *object);

/* "waits for mutex 2 (held by main)". Valid until the next call. */
const char *describe_wait(const blocker *cause);

/* The scenario has moved on. */
void scheduler_progress(void);

/* The schedule may have been unfair up to here, so the count towards a livelock starts again. */
void scheduler_restart_fair_run(void);

/* True once so much has passed without progress that the rest is likely the same again. */
bool scheduler_is_stalling(void);

void scheduler_spend(uint64_t effort);
void scheduler_refund(uint64_t effort);

#endif
