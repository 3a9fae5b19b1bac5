#include "explore/calls/mutex.h"

#include "explore/core/scheduler.h"
#include "explore/core/story.h"

int mutex_lock(sync_object *mutex, time_limit limit)
{
    if (mutex->owner == current && mutex->setting == PTHREAD_MUTEX_RECURSIVE) {
        mutex->count++;
        return 0;
    }
    if (mutex->owner == current && mutex->setting == PTHREAD_MUTEX_ERRORCHECK && !limit.only_try)
        return EDEADLK;
    while (mutex->owner) {
        int refusal = refusal_to_wait(limit, EBUSY);
        if (refusal)
            return refusal;
        if (object_wait(mutex, deadline_of(limit), false) == WAKE_TIMED_OUT)
            return ETIMEDOUT;
        object_recheck(mutex);
    }
    mutex->owner = current;
    mutex->count = 1;
    acquire_from(&mutex->released);
    TELL(STORY_DETAIL, "locks %s %u", object_kind_name(mutex), mutex->number);
    return 0;
}

int mutex_unlock(sync_object *mutex)
{
    if (mutex->owner != current) {
        if (mutex->setting == PTHREAD_MUTEX_RECURSIVE || mutex->setting == PTHREAD_MUTEX_ERRORCHECK)
            return EPERM;
        fault(FINDING_MISUSE, "%s releases %s %u, which %s holds", thread_name(current),
              object_kind_name(mutex), mutex->number,
              mutex->owner ? thread_name(mutex->owner) : "no thread");
    }
    if (--mutex->count > 0)
        return 0;

    mutex->owner = NULL;
    release_to(&mutex->released);
    wake_all(mutex);
    return 0;
}

static int lock(void *mutex, time_limit limit)
{
    return mutex_lock(object_use(mutex, OBJECT_MUTEX), limit);
}

static int unlock(void *address, object_kind kind)
{
    sync_object *mutex = object_use(address, kind);
    TELL(STORY_DETAIL, "unlocks %s %u", object_kind_name(mutex), mutex->number);
    return mutex_unlock(mutex);
}

static int create_mutex(void *mutex, int type)
{
    object_create(mutex, OBJECT_MUTEX)->setting = type;
    return 0;
}

static int type_of(const pthread_mutexattr_t *attributes)
{
    int type = PTHREAD_MUTEX_DEFAULT;
    if (attributes)
        pthread_mutexattr_gettype(attributes, &type);
    return type;
}

static int create_spinlock(void *spinlock, int shared)
{
    (void)shared;
    object_create(spinlock, OBJECT_SPINLOCK);
    return 0;
}

MODEL(int, pthread_mutex_init, (void *mutex, const pthread_mutexattr_t *attributes),
      create_mutex(mutex, type_of(attributes)))
MODEL(int, pthread_mutex_destroy, (void *mutex), object_destroy(mutex, OBJECT_MUTEX))
MODEL(int, pthread_mutex_lock, (void *mutex), lock(mutex, UNLIMITED))
MODEL(int, pthread_mutex_trylock, (void *mutex), lock(mutex, ONLY_TRY))
MODEL(int, pthread_mutex_timedlock, (void *mutex, const struct timespec *time),
      lock(mutex, UNTIL(CLOCK_REALTIME, time)))
MODEL(int, pthread_mutex_clocklock, (void *mutex, clockid_t clock, const struct timespec *time),
      lock(mutex, UNTIL(clock, time)))
MODEL(int, pthread_mutex_unlock, (void *mutex), unlock(mutex, OBJECT_MUTEX))

MODEL(int, pthread_spin_init, (void *spinlock, int shared), create_spinlock(spinlock, shared))
MODEL(int, pthread_spin_destroy, (void *spinlock), object_destroy(spinlock, OBJECT_SPINLOCK))
MODEL(int, pthread_spin_lock, (void *spinlock),
      mutex_lock(object_use(spinlock, OBJECT_SPINLOCK), UNLIMITED))
MODEL(int, pthread_spin_trylock, (void *spinlock),
      mutex_lock(object_use(spinlock, OBJECT_SPINLOCK), ONLY_TRY))
MODEL(int, pthread_spin_unlock, (void *spinlock), unlock(spinlock, OBJECT_SPINLOCK))

MODEL(int, mtx_init, (void *mutex, int type),
      as_c11_status(create_mutex(mutex, type &mtx_recursive ? PTHREAD_MUTEX_RECURSIVE
                                                            : PTHREAD_MUTEX_DEFAULT)))
EXPORT_ALIAS(__wrap_mtx_destroy, __wrap_pthread_mutex_destroy);
MODEL(int, mtx_lock, (void *mutex), as_c11_status(lock(mutex, UNLIMITED)))
MODEL(int, mtx_trylock, (void *mutex), as_c11_status(lock(mutex, ONLY_TRY)))
MODEL(int, mtx_timedlock, (void *mutex, const struct timespec *time),
      as_c11_status(lock(mutex, UNTIL(CLOCK_REALTIME, time))))
MODEL(int, mtx_unlock, (void *mutex), as_c11_status(unlock(mutex, OBJECT_MUTEX)))
