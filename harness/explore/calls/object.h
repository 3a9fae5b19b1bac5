/* The state of each mutex, condition and the like. The pool's own memory holds only a handle. */
#ifndef HARNESS_EXPLORE_CALLS_OBJECT_H
#define HARNESS_EXPLORE_CALLS_OBJECT_H

#include "explore/core/thread.h"

#include <time.h>

typedef enum object_kind {
    OBJECT_MUTEX,
    OBJECT_SPINLOCK,
    OBJECT_RWLOCK,
    OBJECT_CONDITION,
    OBJECT_SEMAPHORE,
    OBJECT_BARRIER,
    OBJECT_ONCE,
    OBJECT_KINDS
} object_kind;

typedef struct sync_object {
    void *address;
    object_kind kind;
    unsigned number;        /* among its kind, from 1 */
    uintptr_t destroyed_at; /* or 0 */
    thread *owner;
    unsigned count; /* locks held, a semaphore's value, or arrivals at a barrier */
    int setting;    /* a mutex's type, a condition's clock, or a barrier's size */
    vector_clock released;
    vector_clock pending; /* what the readers of a rwlock, or the arrivals at a barrier, released */
} sync_object;

void objects_reserve(void);
void objects_reset(void);

/* Takes a step. */
sync_object *object_create(void *address, object_kind kind);

/* Takes a step. Zeroed memory is a static initialiser. It is a fault if the object is freed,
 * destroyed or was never initialised. */
sync_object *object_use(void *address, object_kind kind);

/* The same check, for a thread that has slept since it took the object. */
void object_recheck(const sync_object *object);

/* Takes a step. It is a fault if a thread holds the object or waits for it. Returns 0. */
int object_destroy(void *address, object_kind kind);

const char *object_kind_name(const sync_object *object);

wake_cause object_wait(sync_object *object, int64_t deadline, bool cancellable);

#endif
