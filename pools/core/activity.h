/* Tells when a lock-free design is idle, with no count of tasks. See docs/protocols.md, "Idleness".
 *
 * Only an active worker takes or runs tasks. So if no worker was active at any time during a look
 * at the queues that found them empty, the pool is idle. */
#ifndef PB_CORE_ACTIVITY_H
#define PB_CORE_ACTIVITY_H

#include "core/parking.h"

typedef struct pb__activity {
    /* From the low bits: active workers (16), sleeping waiters (16), times a worker began (32). */
    alignas(PB__LINE) _Atomic(uint64_t) word;
    pthread_mutex_t lock;
    pthread_cond_t none_active;
} pb__activity;

void pb__activity_init(pb__activity *activity);
void pb__activity_destroy(pb__activity *activity);
void pb__activity_begin(pb__activity *activity);
void pb__activity_end(pb__activity *activity);
void pb__activity_wait_idle(pb__activity *activity, pb__parking *parking);

#endif
