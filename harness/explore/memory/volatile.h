/* Volatile accesses, which count as relaxed atomic ones.
 *
 * Their hook comes before the access, which the pool's own code then makes. So a stale value is put
 * in memory for it to find, and a stored value is read back, both at the thread's next step. */
#ifndef HARNESS_EXPLORE_MEMORY_VOLATILE_H
#define HARNESS_EXPLORE_MEMORY_VOLATILE_H

#include "explore/core/export.h"
#include "explore/memory/model.h"

extern bool volatile_unsettled;

void volatile_read(const atomic_access *access);
void volatile_write(const atomic_access *access);
void volatile_settle_now(void);

static inline void volatile_settle(void)
{
    if (UNLIKELY(volatile_unsettled))
        volatile_settle_now();
}

#endif
