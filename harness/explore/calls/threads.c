/* Starting, joining, detaching and cancelling threads, of pthreads and of C11. */
#include "explore/calls/wait.h"
#include "explore/calls/world.h"
#include "explore/core/scheduler.h"
#include "explore/core/story.h"
#include "explore/memory/shadow.h"

/* A handle is spaced as glibc's addresses are, since pools hash them. */
#define FIRST_HANDLE ((pthread_t)0x7f0000000000)
#define HANDLE_SPACING ((pthread_t)0x801000)

static pthread_t handle_of(const thread *named)
{
    return FIRST_HANDLE + ((pthread_t)named->serial * MAX_THREADS + named->id) * HANDLE_SPACING;
}

/* Takes a step. */
static thread *thread_of(pthread_t handle, const char *verb)
{
    step((void *)handle);
    unsigned id = (unsigned)((handle - FIRST_HANDLE) / HANDLE_SPACING % MAX_THREADS);
    thread *named = &threads.slots[id];
    if (id >= threads.slots_used || handle_of(named) != handle)
        fault(FINDING_MISUSE, "%s %s a thread that was never started", thread_name(current), verb);
    if (named->joined)
        fault(FINDING_MISUSE, "%s %s %s, which has already been joined", thread_name(current), verb,
              thread_name(named));
    return named;
}

static thread *joinable_thread_of(pthread_t handle, const char *verb)
{
    thread *named = thread_of(handle, verb);
    if (named->detached || waiters_on(named))
        fault(FINDING_MISUSE, "%s %s %s, which %s", thread_name(current), verb, thread_name(named),
              named->detached ? "is detached" : "another thread is joining");
    return named;
}

/* As in glibc, the handle is stored before the thread starts. */
static thread *create(pthread_t *handle, void *(*body)(void *), void *argument)
{
    step(handle);
    if (call_must_fail(CALL_START_THREAD))
        return NULL;
    shadow_access((uintptr_t)handle, sizeof *handle, ACCESS_WRITE, current->site);
    thread *child = thread_start(body, argument, true);
    *handle = handle_of(child);
    return child;
}

WRAP(int, pthread_create, pthread_t *handle, const pthread_attr_t *attributes,
     void *(*body)(void *), void *argument)
{
    ENTER();
    thread *child = create(handle, body, argument);
    if (!child)
        return EAGAIN;
    int state;
    sigset_t blocked;
    if (attributes && pthread_attr_getdetachstate(attributes, &state) == 0)
        child->detached = state == PTHREAD_CREATE_DETACHED;
    if (attributes && pthread_attr_getsigmask_np(attributes, &blocked) == 0)
        child->blocked_signals = blocked;
    step(child);
    return 0;
}

WRAP(int, thrd_create, pthread_t *handle, int (*body)(void *), void *argument)
{
    ENTER();
    thread *child = create(handle, NULL, argument);
    if (!child)
        return thrd_error;
    child->c11_body = body;
    step(child);
    return thrd_success;
}

static int join(pthread_t handle, void **result, time_limit limit)
{
    thread *other = joinable_thread_of(handle, "joins");
    if (other == current)
        return EDEADLK;
    int refusal = other->ended ? 0 : refusal_to_wait(limit, EBUSY);
    if (refusal)
        return refusal;
    if (!thread_join(other, deadline_of(limit)))
        return ETIMEDOUT;
    if (result)
        *result = other->result;
    return 0;
}

MODEL(int, pthread_join, (pthread_t handle, void **result), join(handle, result, UNLIMITED))
MODEL(int, pthread_tryjoin_np, (pthread_t handle, void **result), join(handle, result, ONLY_TRY))
MODEL(int, pthread_timedjoin_np, (pthread_t handle, void **result, const struct timespec *time),
      join(handle, result, UNTIL(CLOCK_REALTIME, time)))
MODEL(int, pthread_clockjoin_np,
      (pthread_t handle, void **result, clockid_t clock, const struct timespec *time),
      join(handle, result, UNTIL(clock, time)))

WRAP(int, thrd_join, pthread_t handle, int *result)
{
    ENTER();
    void *returned = NULL;
    int error = join(handle, &returned, UNLIMITED);
    if (result && !error)
        *result = (int)(intptr_t)returned;
    return as_c11_status(error);
}

WRAP(int, pthread_detach, pthread_t handle)
{
    ENTER();
    joinable_thread_of(handle, "detaches")->detached = true;
    return 0;
}
EXPORT_ALIAS(__wrap_thrd_detach, __wrap_pthread_detach);

MODEL(pthread_t, pthread_self, (void), handle_of(current))
EXPORT_ALIAS(__wrap_thrd_current, __wrap_pthread_self);

WRAP(void, pthread_exit, void *result)
{
    ENTER();
    if (!current->of_pool)
        fault(FINDING_MISUSE, "the pool ends its caller's thread");
    thread_exit(result);
}
EXPORT_ALIAS(__wrap_thrd_exit, __wrap_pthread_exit);

WRAP(int, pthread_cancel, pthread_t handle)
{
    ENTER();
    thread *target = thread_of(handle, "cancels");
    TELL(STORY_EVENT, "cancels %s", thread_name(target));
    target->cancel_requested = true;
    if (target->ended || target->cancel_disabled)
        return 0;
    if (scheduler.blocked & bit(target->id) &&
        (target->blocker.cancellable || target->cancel_anywhere))
        wake(target, WAKE_CANCELLED);
    return 0;
}

static int swap_flag(bool *flag, bool value, int *old)
{
    _Static_assert(PTHREAD_CANCEL_DISABLE == 1 && PTHREAD_CANCEL_ASYNCHRONOUS == 1, "are flags");
    if (old)
        *old = *flag;
    *flag = value;
    return 0;
}

MODEL(int, pthread_setcancelstate, (int state, int *old),
      swap_flag(&current->cancel_disabled, state, old))
MODEL(int, pthread_setcanceltype, (int type, int *old),
      swap_flag(&current->cancel_anywhere, type, old))
MODEL(int, pthread_testcancel, (void), (step(NULL), thread_test_cancel(), 0))

/* What pthread_cleanup_push and pthread_cleanup_pop expand to. */
WRAP(void, __pthread_register_cancel, __pthread_unwind_buf_t *handler)
{
    handler->__pad[0] = current->cleanup;
    current->cleanup = handler;
}

WRAP(void, __pthread_unregister_cancel, __pthread_unwind_buf_t *handler)
{
    current->cleanup = handler->__pad[0];
}

WRAP(void, __pthread_unwind_next, void)
{
    ENTER();
    thread_exit(current->result);
}

/* Signal 0 only asks whether the thread exists. */
WRAP(int, pthread_kill, pthread_t handle, int number)
{
    ENTER();
    if (number != 0)
        unmodelled("pthread_kill");
    thread_of(handle, "signals");
    return 0;
}
