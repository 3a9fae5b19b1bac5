/* Read-write locks. Readers never wait for a waiting writer, as in glibc by default. */
#include "explore/calls/object.h"
#include "explore/calls/wait.h"
#include "explore/core/scheduler.h"
#include "explore/core/story.h"

typedef enum purpose { TO_READ, TO_WRITE } purpose;

static int lock(void *address, purpose wanted, time_limit limit)
{
    sync_object *rwlock = object_use(address, OBJECT_RWLOCK);
    if (rwlock->owner == current && !limit.only_try)
        return EDEADLK;
    while (rwlock->owner || (wanted == TO_WRITE && rwlock->count > 0)) {
        int refusal = refusal_to_wait(limit, EBUSY);
        if (refusal)
            return refusal;
        if (object_wait(rwlock, deadline_of(limit), false) == WAKE_TIMED_OUT)
            return ETIMEDOUT;
        object_recheck(rwlock);
    }
    rwlock->count++;
    acquire_from(&rwlock->released);
    if (wanted == TO_WRITE) {
        rwlock->owner = current;
        acquire_from(&rwlock->pending);
    }
    TELL(STORY_DETAIL, "locks rwlock %u to %s", rwlock->number,
         wanted == TO_WRITE ? "write" : "read");
    return 0;
}

static int unlock(void *address)
{
    sync_object *rwlock = object_use(address, OBJECT_RWLOCK);
    if (rwlock->count == 0 || (rwlock->owner && rwlock->owner != current))
        fault(FINDING_MISUSE, "%s releases rwlock %u, which it does not hold", thread_name(current),
              rwlock->number);
    TELL(STORY_DETAIL, "unlocks rwlock %u", rwlock->number);
    release_to(rwlock->owner ? &rwlock->released : &rwlock->pending);
    rwlock->owner = NULL;
    if (--rwlock->count == 0)
        wake_all(rwlock);
    return 0;
}

static int create_rwlock(void *address, const void *attributes)
{
    (void)attributes;
    object_create(address, OBJECT_RWLOCK);
    return 0;
}

#define LOCK_MODELS(kind, wanted)                                                                  \
    MODEL(int, pthread_rwlock_##kind, (void *rwlock), lock(rwlock, wanted, UNLIMITED))             \
    MODEL(int, pthread_rwlock_try##kind, (void *rwlock), lock(rwlock, wanted, ONLY_TRY))           \
    MODEL(int, pthread_rwlock_timed##kind, (void *rwlock, const struct timespec *time),            \
          lock(rwlock, wanted, UNTIL(CLOCK_REALTIME, time)))                                       \
    MODEL(int, pthread_rwlock_clock##kind,                                                         \
          (void *rwlock, clockid_t clock, const struct timespec *time),                            \
          lock(rwlock, wanted, UNTIL(clock, time)))

LOCK_MODELS(rdlock, TO_READ)
LOCK_MODELS(wrlock, TO_WRITE)
MODEL(int, pthread_rwlock_unlock, (void *rwlock), unlock(rwlock))
MODEL(int, pthread_rwlock_init, (void *rwlock, const void *attributes),
      create_rwlock(rwlock, attributes))
MODEL(int, pthread_rwlock_destroy, (void *rwlock), object_destroy(rwlock, OBJECT_RWLOCK))
