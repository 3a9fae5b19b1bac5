/* The process and machine as the pool sees them in one schedule. */
#ifndef HARNESS_EXPLORE_CALLS_WORLD_H
#define HARNESS_EXPLORE_CALLS_WORLD_H

#include "explore/core/thread.h"
#include "verify/scenario.h"

#define PROCESS_ID 4000

typedef enum membarrier_policy {
    MEMBARRIER_EITHER_WAY, /* registration is refused in some schedules */
    MEMBARRIER_REFUSED,
    MEMBARRIER_GRANTED
} membarrier_policy;

typedef struct world_state {
    unsigned until_failure[CALL_START_THREAD + 1]; /* by engine_call; 0: none is due */
    bool call_failed;
    unsigned cpus;     /* 0 until the pool asks */
    uint64_t random;   /* likewise */
    bit_set keys_used; /* pthread keys */
    membarrier_policy membarrier;
    bool membarrier_asked, membarrier_registered;
    vector_clock counted;   /* what the threads had seen at their calls of engine_count */
    vector_clock annotated; /* what __tsan_release has released */
} world_state;

extern world_state world;

/* Counts a call, and says whether the scenario wants this one to fail. */
bool call_must_fail(engine_call call);

void fill_with_random_bytes(void *buffer, size_t size);

static inline pid_t thread_system_id(void) { return PROCESS_ID + (pid_t)current->serial; }

#endif
