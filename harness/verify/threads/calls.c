/* The pool's calls that block or wake: each may be delayed, and tells the watchdog what it does. */
#include "verify/threads/threads.h"

#include <errno.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <poll.h>
#include <semaphore.h>
#include <stdarg.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <unistd.h>

/* To the pool, a shorter sleep is only a slower machine. */
#define LONGEST_SLEEP_NS 1000000
#define LONGEST_POLL_SECONDS 3

void call_was_reached(uintptr_t caller)
{
    static _Atomic uintptr_t told[1021];
    if (told[caller % 1021] == caller)
        return;
    int saved = errno;
    told[caller % 1021] = caller;
    protocol_reached(caller);
    errno = saved;
}

static void before_using(const void *object)
{
    jitter();
    if (object && the_sanitizer.touch)
        the_sanitizer.touch(object);
}

/* A call on `object` that may block, for `what`. */
#define WRAP_WAIT(type, name, parameters, arguments, object, what, ends_by_itself)                 \
    WRAP(type, name, parameters)                                                                   \
    {                                                                                              \
        SHOW_CALLER();                                                                             \
        call_was_reached(CALLER);                                                                  \
        before_using((const void *)(object));                                                      \
        wait_begins(what, ends_by_itself, HERE);                                                   \
        type result = __real_##name arguments;                                                     \
        wait_is_over();                                                                            \
        return result;                                                                             \
    }

/* A call on an object that never blocks. */
#define WRAP_WAKE(name, object_type)                                                               \
    WRAP(int, name, (object_type * object)) /* NOLINT(bugprone-macro-parentheses) */               \
    {                                                                                              \
        SHOW_CALLER();                                                                             \
        before_using((const void *)object);                                                        \
        int result = __real_##name(object);                                                        \
        jitter();                                                                                  \
        return result;                                                                             \
    }

/* clang-format off */
WRAP_WAIT(int, pthread_mutex_lock, (pthread_mutex_t *m), (m), m, "a mutex", false)
WRAP_WAIT(int, pthread_rwlock_rdlock, (pthread_rwlock_t *l), (l), l, "a lock, to read", false)
WRAP_WAIT(int, pthread_rwlock_wrlock, (pthread_rwlock_t *l), (l), l, "a lock, to write", false)
WRAP_WAIT(int, pthread_spin_lock, (pthread_spinlock_t *l), (l), l, "a spin lock", true)
WRAP_WAIT(int, pthread_barrier_wait, (pthread_barrier_t *b), (b), b, "a barrier", false)
WRAP_WAIT(int, sem_wait, (sem_t *s), (s), s, "a semaphore", false)
WRAP_WAIT(int, sem_timedwait, (sem_t *s, const struct timespec *until), (s, until), s,
          "a semaphore, with a time limit", true)
/* A descriptor may be a timer. */
WRAP_WAIT(ssize_t, read, (int fd, void *to, size_t size), (fd, to, size), NULL, "input", true)
WRAP_WAIT(int, poll, (struct pollfd *fds, nfds_t count, int ms), (fds, count, ms), NULL, "input",
          true)
WRAP_WAIT(int, epoll_wait, (int fd, struct epoll_event *events, int most, int ms),
          (fd, events, most, ms), NULL, "input", true)
WRAP_WAIT(int, select, (int count, fd_set *in, fd_set *out, fd_set *odd, struct timeval *span),
          (count, in, out, odd, span), NULL, "input", true)

WRAP_WAKE(pthread_mutex_unlock, pthread_mutex_t)
WRAP_WAKE(pthread_mutex_trylock, pthread_mutex_t)
WRAP_WAKE(pthread_rwlock_unlock, pthread_rwlock_t)
WRAP_WAKE(pthread_spin_unlock, pthread_spinlock_t)
WRAP_WAKE(pthread_cond_signal, pthread_cond_t)
WRAP_WAKE(pthread_cond_broadcast, pthread_cond_t)
WRAP_WAKE(sem_post, sem_t)
WRAP_WAKE(sem_trywait, sem_t)
/* clang-format on */

WRAP(int, pthread_cond_wait, (pthread_cond_t * condition, pthread_mutex_t *mutex))
{
    SHOW_CALLER();
    call_was_reached(CALLER);
    before_using(condition);
    if (jitter_wakes_spuriously()) {
        __real_pthread_mutex_unlock(mutex);
        nap(20);
        return __wrap_pthread_mutex_lock(mutex);
    }
    wait_begins("a condition", false, HERE);
    int error = __real_pthread_cond_wait(condition, mutex);
    wait_is_over();
    return error;
}

/* A pool that polls by timing out would make every run crawl, so such a wait wakes spuriously. A
 * longer one stays as it is, since it may be hiding a lost wake-up. The condition's clock cannot be
 * asked for, but only one clock is near `until`. */
static bool shorten(struct timespec *until)
{
    for (clockid_t clock = CLOCK_REALTIME; clock <= CLOCK_MONOTONIC && jitter_is_on(); clock++) {
        struct timespec now;
        clock_gettime(clock, &now);
        double left = (double)until->tv_sec - (double)now.tv_sec +
                      (double)(until->tv_nsec - now.tv_nsec) / 1e9;
        if (left > 0.02 && left < LONGEST_POLL_SECONDS) {
            long ns = now.tv_nsec + 10 * LONGEST_SLEEP_NS;
            *until = (struct timespec){now.tv_sec + ns / 1000000000, ns % 1000000000};
            return true;
        }
    }
    return false;
}

#define WRAP_TIMED_WAIT(name, parameters, arguments)                                               \
    WRAP(int, name, parameters)                                                                    \
    {                                                                                              \
        SHOW_CALLER();                                                                             \
        call_was_reached(CALLER);                                                                  \
        before_using(c);                                                                           \
        struct timespec limit = *until;                                                            \
        bool is_shortened = limit.tv_nsec < 1000000000 && shorten(&limit);                         \
        wait_begins("a condition, with a time limit", true, HERE);                                 \
        int error = __real_##name arguments;                                                       \
        wait_is_over();                                                                            \
        return is_shortened && error == ETIMEDOUT ? 0 : error;                                     \
    }

/* clang-format off */
WRAP_TIMED_WAIT(pthread_cond_timedwait,
                (pthread_cond_t *c, pthread_mutex_t *m, const struct timespec *until),
                (c, m, &limit))
WRAP_TIMED_WAIT(pthread_cond_clockwait,
                (pthread_cond_t *c, pthread_mutex_t *m, clockid_t id, const struct timespec *until),
                (c, m, id, &limit))
/* clang-format on */

WRAP(int, pthread_cond_destroy, (pthread_cond_t * condition))
{
    SHOW_CALLER();
    wait_begins("the waiters of a condition that it destroys", false, HERE);
    int error = __real_pthread_cond_destroy(condition);
    wait_is_over();
    return error;
}

WRAP(int, pthread_mutex_destroy, (pthread_mutex_t * mutex))
{
    SHOW_CALLER();
    int error = __real_pthread_mutex_destroy(mutex);
    if (error == EBUSY && !in_forked_child)
        run_fails_at(FINDING_MISUSE, "a mutex is destroyed while it is held or in use", HERE);
    return error;
}

/* ---- Sleeps ---- */

static int doze(uint64_t ns, uintptr_t caller, const void *frame)
{
    int __real_nanosleep(const struct timespec *, struct timespec *);
    if (ns > LONGEST_SLEEP_NS && jitter_is_on())
        ns = LONGEST_SLEEP_NS;
    struct timespec span = {(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
    call_was_reached(caller);
    wait_begins("time to pass", true, frame);
    while (__real_nanosleep(&span, &span) != 0 && !jitter_is_on()) {
    }
    wait_is_over();
    return 0;
}

WRAP(int, nanosleep, (const struct timespec *span, struct timespec *left))
{
    (void)left;
    return doze((uint64_t)span->tv_sec * 1000000000 + (uint64_t)span->tv_nsec, CALLER, HERE);
}

WRAP(int, usleep, (useconds_t span)) { return doze((uint64_t)span * 1000, CALLER, HERE); }

WRAP(unsigned, sleep, (unsigned span))
{
    return (unsigned)doze((uint64_t)span * 1000000000, CALLER, HERE);
}

/* ---- What ThreadSanitizer does not intercept ---- */

WRAP(int, eventfd_read, (int fd, eventfd_t *value))
{
    call_was_reached(CALLER);
    return __wrap_read(fd, value, sizeof *value) == sizeof *value ? 0 : -1;
}

WRAP(int, eventfd_write, (int fd, eventfd_t value))
{
    jitter();
    return write(fd, &value, sizeof value) == sizeof value ? 0 : -1;
}

static struct timespec by_wall_clock(clockid_t clock, const struct timespec *until)
{
    struct timespec now, wall;
    clock_gettime(clock, &now);
    clock_gettime(CLOCK_REALTIME, &wall);
    long ns = wall.tv_nsec + until->tv_nsec - now.tv_nsec + 1000000000;
    return (struct timespec){wall.tv_sec + until->tv_sec - now.tv_sec - 1 + ns / 1000000000,
                             ns % 1000000000};
}

WRAP(int, pthread_mutex_clocklock,
     (pthread_mutex_t * mutex, clockid_t clock, const struct timespec *until))
{
    struct timespec wall = by_wall_clock(clock, until);
    return pthread_mutex_timedlock(mutex, &wall);
}

WRAP(int, pthread_rwlock_clockrdlock,
     (pthread_rwlock_t * lock, clockid_t clock, const struct timespec *until))
{
    struct timespec wall = by_wall_clock(clock, until);
    return pthread_rwlock_timedrdlock(lock, &wall);
}

WRAP(int, pthread_rwlock_clockwrlock,
     (pthread_rwlock_t * lock, clockid_t clock, const struct timespec *until))
{
    struct timespec wall = by_wall_clock(clock, until);
    return pthread_rwlock_timedwrlock(lock, &wall);
}

WRAP(int, pthread_clockjoin_np,
     (pthread_t handle, void **result, clockid_t clock, const struct timespec *until))
{
    struct timespec wall = by_wall_clock(clock, until);
    return pthread_timedjoin_np(handle, result, &wall);
}

WRAP(int, sem_clockwait, (sem_t * semaphore, clockid_t clock, const struct timespec *until))
{
    struct timespec wall = by_wall_clock(clock, until);
    call_was_reached(CALLER);
    return __wrap_sem_timedwait(semaphore, &wall);
}

static long call_futex(const long args[6], uintptr_t caller, const void *frame)
{
    const void *word = (const void *)args[0];
    int operation = (int)args[1] & FUTEX_CMD_MASK;
    bool waits = operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET;
    call_was_reached(caller);
    jitter();
    if (waits)
        wait_begins(args[3] ? "a futex, with a time limit" : "a futex", args[3] != 0, frame);
    else if (the_sanitizer.waking)
        the_sanitizer.waking(word);
    long result = system_call(SYS_futex, args[0], args[1], args[2], args[3], args[4], args[5]);
    wait_is_over();
    bool takes_lock = operation == FUTEX_LOCK_PI || operation == FUTEX_TRYLOCK_PI;
    if ((waits || takes_lock) && the_sanitizer.woken)
        the_sanitizer.woken(word);
    return result;
}

long __wrap_syscall(long number, ...);
long __wrap_syscall(long number, ...)
{
    /* As libc's does, this passes on six arguments, however many were given. */
    long args[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++)
        args[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_futex)
        return call_futex(args, CALLER, HERE);
    call_was_reached(CALLER);
    long result = system_call(number, args[0], args[1], args[2], args[3], args[4], args[5]);
    if (number == SYS_membarrier && (int)args[0] != MEMBARRIER_CMD_QUERY &&
        sanitizer_saw_membarrier)
        sanitizer_saw_membarrier();
    return result;
}
