/* When a worker that always has tasks of its own should turn to those that it is neglecting. */
#ifndef PB_CORE_FAIRNESS_H
#define PB_CORE_FAIRNESS_H

#include "core/basics.h"

typedef struct pb__fairness {
    unsigned interval, skipped;
    size_t last_depth;
    int64_t next_patrol_ns;
} pb__fairness;

/* Call both at regular ticks. */

/* A blocked worker's tasks would starve if only idle workers stole. So a busy one patrols, rarely
 * enough that the steal costs it under 1%. */
static inline bool pb__patrol_is_due(pb__fairness *fairness)
{
    enum { INTERVAL_NS = 1000000 };
    int64_t now = pb__now_ns();
    if (now < fairness->next_patrol_ns)
        return false;
    fairness->next_patrol_ns = now + INTERVAL_NS;
    return true;
}

/* A worker that takes its newest task first must now and then rescue the oldest of the `depth` in
 * its deque. In a tree each rescue opens another branch and deepens the deque, so rescues get rarer
 * while that happens. */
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
