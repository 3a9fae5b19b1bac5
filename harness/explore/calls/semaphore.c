/* Unnamed POSIX semaphores. */
#include "explore/calls/object.h"
#include "explore/calls/wait.h"
#include "explore/core/scheduler.h"
#include "explore/core/story.h"

#include <limits.h>

static int take(void *address, time_limit limit)
{
    if (!limit.only_try) {
        blocking_call_reached();
        thread_test_cancel();
    }
    sync_object *semaphore = object_use(address, OBJECT_SEMAPHORE);
    while (semaphore->count == 0) {
        int refusal = refusal_to_wait(limit, EAGAIN);
        if (refusal)
            return refusal;
        if (wait_is_interrupted())
            return EINTR;
        if (object_wait(semaphore, deadline_of(limit), true) == WAKE_TIMED_OUT)
            return ETIMEDOUT;
        thread_test_cancel();
        object_recheck(semaphore);
    }
    semaphore->count--;
    acquire_from(&semaphore->released);
    TELL(STORY_EVENT, "takes semaphore %u down to %u", semaphore->number, semaphore->count);
    return 0;
}

static int post(void *address)
{
    sync_object *semaphore = object_use(address, OBJECT_SEMAPHORE);
    if (semaphore->count == SEM_VALUE_MAX)
        return EOVERFLOW;
    semaphore->count++;
    TELL(STORY_EVENT, "posts semaphore %u up to %u", semaphore->number, semaphore->count);
    release_to(&semaphore->released);
    wake_all(semaphore);
    return 0;
}

static int create_semaphore(void *address, int shared, unsigned value)
{
    (void)shared;
    if (value > SEM_VALUE_MAX)
        return EINVAL;
    object_create(address, OBJECT_SEMAPHORE)->count = value;
    return 0;
}

static int get_value(void *address, int *value)
{
    const sync_object *semaphore = object_use(address, OBJECT_SEMAPHORE);
    *value = (int)semaphore->count;
    return 0;
}

MODEL(int, sem_init, (void *semaphore, int shared, unsigned value),
      with_errno(create_semaphore(semaphore, shared, value)))
MODEL(int, sem_destroy, (void *semaphore), object_destroy(semaphore, OBJECT_SEMAPHORE))
MODEL(int, sem_post, (void *semaphore), with_errno(post(semaphore)))
MODEL(int, sem_getvalue, (void *semaphore, int *value), get_value(semaphore, value))
MODEL(int, sem_wait, (void *semaphore), with_errno(take(semaphore, UNLIMITED)))
MODEL(int, sem_trywait, (void *semaphore), with_errno(take(semaphore, ONLY_TRY)))
MODEL(int, sem_timedwait, (void *semaphore, const struct timespec *time),
      with_errno(take(semaphore, UNTIL(CLOCK_REALTIME, time))))
MODEL(int, sem_clockwait, (void *semaphore, clockid_t clock, const struct timespec *time),
      with_errno(take(semaphore, UNTIL(clock, time))))
