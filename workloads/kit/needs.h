/* What work asks of a pool, and the one function that matches it to what a pool offers. */
#ifndef WORKLOADS_KIT_NEEDS_H
#define WORKLOADS_KIT_NEEDS_H

#include <poolbench/backend.h>

enum {
    /* Any PB_LACKS_ flag is a need too: for the promise that it waives. */
    NEEDS_NESTED_SUBMIT = PB_LACKS_NESTED_SUBMIT,
    NEEDS_MANY_PRODUCERS = PB_LACKS_MANY_PRODUCERS,
    NEEDS_MANY_WAITERS = PB_LACKS_MANY_WAITERS,
    NEEDS_DRAIN = PB_LACKS_DRAIN,
    NEEDS_PARALLELISM = PB_LACKS_PARALLELISM,
    NEEDS_BLOCK_ON_CHILD = PB_LACKS_BLOCK_ON_CHILD,
    NEEDS_WORKER_LIMIT = PB_LACKS_WORKER_LIMIT,
    NEEDS_MANY_POOLS = PB_LACKS_MANY_POOLS,
    NEEDS_CLEAN_FAILURE = PB_LACKS_CLEAN_FAILURE,

    NEEDS_SUBMIT = 1 << 16,         /* from outside or under pb_enter, whichever the pool takes */
    NEEDS_OUTSIDE_SUBMIT = 1 << 17, /* from a thread that is not the pool's */
    NEEDS_JOIN = 1 << 18,           /* native, or the library's on top of nested submit */
    NEEDS_LOOP = 1 << 19,           /* the same */
    NEEDS_EVERY_TASK = 1 << 20,     /* no task dropped by policy */
    NEEDS_PRIORITY = 1 << 21,
    NEEDS_SHARED_JOINS = 1 << 13
};

/* Why the backend cannot do such work, as a constant phrase, or NULL if it can. `promises` is from
 * pb_backend_promises. The operations are only compared with NULL, never called. */
const char *needs_unmet(unsigned needs, const pb_backend *backend, pb_promises promises);

#endif
