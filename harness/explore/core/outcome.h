/* How a schedule ends. Each of these calls leaves the threads where they stand, and continues after
 * outcome_run. */
#ifndef HARNESS_EXPLORE_CORE_OUTCOME_H
#define HARNESS_EXPLORE_CORE_OUTCOME_H

#include "explore/core/backtrace.h"
#include "verify/protocol.h"

typedef enum verdict {
    VERDICT_PASSED,
    VERDICT_FAULT,
    VERDICT_ABANDONED /* past a limit of the runtime, which says nothing about the pool */
} verdict;

typedef struct outcome_state {
    volatile bool running;
    bool trap;               /* raise SIGTRAP at a fault */
    bool awaiting_leftovers; /* to be stuck now is to leave a thread behind */
    verdict verdict;
    finding_kind kind;
    unsigned waiver;
    bool endless;          /* the fault is that threads ran on and on */
    const thread *culprit; /* NULL if no one thread is */
    backtrace culprit_frames;
    char message[512];
} outcome_state;

extern outcome_state outcome;

/* Runs `first` and the threads that it starts, until one of the calls below. */
void outcome_run(thread *first);

_Noreturn void pass(void);

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* A fault at the current thread's current operation, or one of the threads as a whole. */
_Noreturn void fault(finding_kind kind, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void fault_of_all(finding_kind kind, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void fault_at(finding_kind kind, const backtrace *frames, const char *message);

/* The reason completes "explore gave up on a schedule because ...". */
_Noreturn void abandon(const char *format, ...) PRINTF_LIKE(1);

/* Ends the child as "could not check": the pool has made a call that has no model. */
_Noreturn void unmodelled(const char *call);

#endif
