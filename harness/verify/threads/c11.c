/* C11 threads as the pthread calls that they are in glibc, which makes them past the sanitizers.
 * The calls below go through the wrappers, as the pool's own do. */
#include "verify/c11_status.h"
#include "verify/threads/threads.h"

_Static_assert(sizeof(mtx_t) == sizeof(pthread_mutex_t) && sizeof(cnd_t) == sizeof(pthread_cond_t),
               "C11 types are pthread types");

#define MUTEX(mutex) ((pthread_mutex_t *)(mutex))
#define CONDITION(condition) ((pthread_cond_t *)(condition))

WRAP(int, thrd_create, (thrd_t * thread, thrd_start_t body, void *arg))
{
    /* The int comes back in the low half of the pointer, on every platform that glibc has. */
    return as_c11_status(
        pthread_create(thread, NULL, (void *(*)(void *))(void (*)(void))body, arg));
}

WRAP(int, thrd_join, (thrd_t thread, int *result))
{
    void *value;
    int error = pthread_join(thread, &value);
    if (!error && result)
        *result = (int)(intptr_t)value;
    return as_c11_status(error);
}

WRAP(int, thrd_detach, (thrd_t thread)) { return as_c11_status(pthread_detach(thread)); }
WRAP(void, thrd_exit, (int result)) { pthread_exit((void *)(intptr_t)result); }

WRAP(int, thrd_sleep, (const struct timespec *span, struct timespec *left))
{
    call_was_reached(CALLER);
    return nanosleep(span, left);
}

WRAP(int, mtx_init, (mtx_t * mutex, int type))
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    if (type & mtx_recursive)
        pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    return as_c11_status(pthread_mutex_init(MUTEX(mutex), &attributes));
}

WRAP(int, mtx_lock, (mtx_t * mutex)) { return as_c11_status(pthread_mutex_lock(MUTEX(mutex))); }
WRAP(int, mtx_trylock, (mtx_t * mutex))
{
    return as_c11_status(pthread_mutex_trylock(MUTEX(mutex)));
}
WRAP(int, mtx_unlock, (mtx_t * mutex)) { return as_c11_status(pthread_mutex_unlock(MUTEX(mutex))); }
WRAP(void, mtx_destroy, (mtx_t * mutex)) { pthread_mutex_destroy(MUTEX(mutex)); }

WRAP(int, mtx_timedlock, (mtx_t * mutex, const struct timespec *until))
{
    return as_c11_status(pthread_mutex_timedlock(MUTEX(mutex), until));
}

WRAP(int, cnd_init, (cnd_t * c)) { return as_c11_status(pthread_cond_init(CONDITION(c), NULL)); }
WRAP(int, cnd_signal, (cnd_t * c)) { return as_c11_status(pthread_cond_signal(CONDITION(c))); }
WRAP(int, cnd_broadcast, (cnd_t * c))
{
    return as_c11_status(pthread_cond_broadcast(CONDITION(c)));
}
WRAP(void, cnd_destroy, (cnd_t * c)) { pthread_cond_destroy(CONDITION(c)); }

WRAP(int, cnd_wait, (cnd_t * condition, mtx_t *mutex))
{
    call_was_reached(CALLER);
    return as_c11_status(pthread_cond_wait(CONDITION(condition), MUTEX(mutex)));
}

WRAP(int, cnd_timedwait, (cnd_t * condition, mtx_t *mutex, const struct timespec *until))
{
    call_was_reached(CALLER);
    return as_c11_status(pthread_cond_timedwait(CONDITION(condition), MUTEX(mutex), until));
}

WRAP(void, call_once, (once_flag * flag, void (*body)(void)))
{
    pthread_once((pthread_once_t *)flag, body);
}
