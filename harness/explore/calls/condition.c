/* Conditions, of pthreads and of C11. A signal orders no memory: only the mutex does. */
#include "explore/calls/mutex.h"
#include "explore/core/choice.h"
#include "explore/core/scheduler.h"
#include "explore/core/story.h"

#define OWN_CLOCK ((clockid_t)-1)

/* POSIX lets a wait that times out consume a signal that was sent at the same time. */
static wake_cause sleep_on(sync_object *condition, int64_t deadline)
{
    if (wait_ends_spuriously())
        return WAKE_SIGNALLED;
    wake_cause cause = object_wait(condition, deadline, true);
    if (cause == WAKE_SIGNALLED && deadline != NO_DEADLINE && choose_surprise()) {
        timeline_advance_to(deadline);
        TELL(STORY_TURN, "times out just as it is signalled, and so consumes the signal");
        return WAKE_TIMED_OUT;
    }
    return cause;
}

static int wait_on(void *address, void *mutex_address, time_limit limit)
{
    blocking_call_reached();
    thread_test_cancel();
    sync_object *mutex = object_use(mutex_address, OBJECT_MUTEX);
    sync_object *condition = object_use(address, OBJECT_CONDITION);
    if (limit.clock == OWN_CLOCK)
        limit.clock = condition->setting;
    int error = refusal_to_wait(limit, 0);
    if (error || (error = mutex_unlock(mutex)))
        return error;

    /* The condition may be destroyed as soon as this thread is woken. */
    wake_cause cause = sleep_on(condition, deadline_of(limit));
    mutex_lock(object_use(mutex_address, OBJECT_MUTEX), UNLIMITED);
    if (cause == WAKE_CANCELLED)
        thread_test_cancel();
    return cause == WAKE_TIMED_OUT ? ETIMEDOUT : 0;
}

static int signal_one(void *address)
{
    const sync_object *condition = object_use(address, OBJECT_CONDITION);
    bit_set waiters = waiters_on(condition);
    const thread *woken = waiters ? wake_one_of(waiters) : NULL;
    TELL(STORY_EVENT, "signals condition %u (waking %s)", condition->number,
         woken ? thread_name(woken) : "no thread");
    return 0;
}

static int signal_all(void *address)
{
    const sync_object *condition = object_use(address, OBJECT_CONDITION);
    TELL(STORY_EVENT, "broadcasts on condition %u (waking %s)", condition->number,
         thread_names(waiters_on(condition)));
    wake_all(condition);
    return 0;
}

static int create_condition(void *address, const pthread_condattr_t *attributes)
{
    clockid_t clock = CLOCK_REALTIME;
    if (attributes)
        pthread_condattr_getclock(attributes, &clock);
    object_create(address, OBJECT_CONDITION)->setting = clock;
    return 0;
}

MODEL(int, pthread_cond_init, (void *condition, const pthread_condattr_t *attributes),
      create_condition(condition, attributes))
MODEL(int, pthread_cond_destroy, (void *condition), object_destroy(condition, OBJECT_CONDITION))
MODEL(int, pthread_cond_signal, (void *condition), signal_one(condition))
MODEL(int, pthread_cond_broadcast, (void *condition), signal_all(condition))
MODEL(int, pthread_cond_wait, (void *condition, void *mutex), wait_on(condition, mutex, UNLIMITED))
MODEL(int, pthread_cond_timedwait, (void *condition, void *mutex, const struct timespec *time),
      wait_on(condition, mutex, UNTIL(OWN_CLOCK, time)))
MODEL(int, pthread_cond_clockwait,
      (void *condition, void *mutex, clockid_t clock, const struct timespec *time),
      wait_on(condition, mutex, UNTIL(clock, time)))

_Static_assert(thrd_success == 0, "the aliases return 0");
MODEL(int, cnd_init, (void *condition), create_condition(condition, NULL))
EXPORT_ALIAS(__wrap_cnd_destroy, __wrap_pthread_cond_destroy);
EXPORT_ALIAS(__wrap_cnd_signal, __wrap_pthread_cond_signal);
EXPORT_ALIAS(__wrap_cnd_broadcast, __wrap_pthread_cond_broadcast);
MODEL(int, cnd_wait, (void *condition, void *mutex),
      as_c11_status(wait_on(condition, mutex, UNLIMITED)))
MODEL(int, cnd_timedwait, (void *condition, void *mutex, const struct timespec *time),
      as_c11_status(wait_on(condition, mutex, UNTIL(CLOCK_REALTIME, time))))
