/* A worker that takes its newest task first can starve its oldest for ever, so now and then it
 * rescues the oldest. In a tree of tasks each rescue opens another branch and deepens the deque, so
 * rescues get rarer while that happens. */
#ifndef PB_CORE_FAIRNESS_H
#define PB_CORE_FAIRNESS_H

#include "core/basics.h"

typedef struct pb__fairness {
    unsigned interval, skipped;
    size_t last_depth;
} pb__fairness;

/* Call at regular ticks, with the number of tasks in the worker's deque. */
static inline bool pb__rescue_is_due(pb__fairness *fairness, size_t depth)
{
    enum { LONGEST_INTERVAL = 4096 };
    if (fairness->skipped++ < fairness->interval)
        return false;
    fairness->interval = depth > fairness->last_depth
                             ? (unsigned)pb__min(2 * fairness->interval + 1, LONGEST_INTERVAL)
                             : fairness->interval / 2;
    fairness->skipped = 0;
    fairness->last_depth = depth;
    return true;
}

#endif
