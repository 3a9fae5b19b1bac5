/* What every part of the library needs: the task record, layout, time and waiting. */
#ifndef PB_CORE_BASICS_H
#define PB_CORE_BASICS_H

#include <poolbench/backend.h>

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct pb__task {
    pb_task_fn fn;
    void *arg;
} pb__task;

/* What a queue gives when it has nothing. */
#define PB__NO_TASK ((pb__task){NULL, NULL})

/* Two cache lines, because processors fetch them in pairs. */
#define PB__LINE 128

#define PB__INLINE static inline __attribute__((always_inline))
#define PB__OUT_OF_LINE __attribute__((noinline))
#define PB__LIKELY(condition) __builtin_expect(!!(condition), 1)
#define PB__UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/* The initial-exec model keeps an access to one instruction in a shared library too. */
#define PB__THREAD_LOCAL __attribute__((tls_model("initial-exec"))) _Thread_local

#define PB__NS_PER_SECOND INT64_C(1000000000)

static inline size_t pb__min(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t pb__max(size_t a, size_t b) { return a > b ? a : b; }

/* Zeroed memory on cache lines of its own. */
static inline void *pb__alloc_lines(size_t size)
{
    size = (size + PB__LINE - 1) / PB__LINE * PB__LINE;
    void *memory = aligned_alloc(PB__LINE, size);
    return memory ? memset(memory, 0, size) : NULL;
}

static inline int64_t pb__clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * PB__NS_PER_SECOND + now.tv_nsec;
}

static inline int64_t pb__now_ns(void) { return pb__clock_ns(CLOCK_MONOTONIC); }

static inline void pb__pause(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* On x86-64 the builtin only reads, unless the whole build asks for a newer processor. */
static inline void pb__prefetch_for_write(uintptr_t address)
{
#ifdef __x86_64__
    __asm__("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch((const void *)address, 1);
#endif
}

/* Spins without touching shared memory, and returns the time at which it stopped. */
static inline int64_t pb__spin_until(int64_t until_ns)
{
    int64_t now;
    while ((now = pb__now_ns()) < until_ns)
        pb__pause();
    return now;
}

/* For a lock that is held only briefly, where sleeping would cost far more than the wait. */
static inline void pb__lock_soon(pthread_mutex_t *lock)
{
    enum { TRIES = 64, GAP_NS = 200 };
    for (int tries = 0; tries < TRIES; tries++) {
        if (pthread_mutex_trylock(lock) == 0)
            return;
        pb__spin_until(pb__now_ns() + GAP_NS);
    }
    pthread_mutex_lock(lock);
}

static inline void pb__semaphore_wait(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0 && errno == EINTR) {
    }
}

/* For the end of a task, which may come sooner than a context switch would. */
static inline void pb__semaphore_wait_soon(sem_t *semaphore)
{
    enum { SPIN_NS = 3000, GAP_NS = 100 };
    for (int64_t now = pb__now_ns(), end = now + SPIN_NS; now < end;
         now = pb__spin_until(now + GAP_NS)) {
        if (sem_trywait(semaphore) == 0)
            return;
    }
    pb__semaphore_wait(semaphore);
}

#endif
