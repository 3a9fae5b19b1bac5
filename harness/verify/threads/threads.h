/* What the engines on real threads share. None of this is instrumented, and it synchronises only
 * through its own atomics and system calls, which a sanitizer cannot see. Atomics with no stated
 * order are sequentially consistent. */
#ifndef HARNESS_VERIFY_THREADS_THREADS_H
#define HARNESS_VERIFY_THREADS_THREADS_H

#include "verify/child/system.h"
#include "verify/protocol.h"

#include <pthread.h>

/* Declares the pool's way into libc's `name`, and libc's own. */
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

#define CALLER ((uintptr_t)__builtin_return_address(0))
#define HERE __builtin_frame_address(0)

/* ThreadSanitizer keeps its own call stack, which would lack the line that called a wrapper. */
void __tsan_func_entry(void *return_address) __attribute__((weak));
void __tsan_func_exit(void) __attribute__((weak));

static inline bool enter_wrapper(uintptr_t caller)
{
    if (__tsan_func_entry)
        __tsan_func_entry((void *)caller);
    return __tsan_func_exit;
}

static inline void leave_wrapper(const bool *entered)
{
    if (*entered)
        __tsan_func_exit();
}

#define SHOW_CALLER()                                                                              \
    __attribute__((cleanup(leave_wrapper), unused)) bool entered = enter_wrapper(CALLER)

/* ---- Each engine defines these. ---- */

typedef struct sanitizer {
    unsigned offers; /* NEEDS_ flags */
    bool finds_leaks;
    void (*canary)(void);                /* commits a fault that it must report */
    void (*touch)(const void *object);   /* optional: libc is about to use this */
    void (*waking)(const void *futex);   /* optional */
    void (*woken)(const void *futex);    /* optional */
    bool (*is_allocated)(const void *p); /* with finds_leaks */
} sanitizer;

extern const sanitizer the_sanitizer;
void sanitizer_saw_membarrier(void) __attribute__((weak));
uint64_t sanitizer_other_progress(void) __attribute__((weak));

/* ---- run.c: the run in hand ---- */

uint64_t random_next(uint64_t *state);
uint64_t run_seed(void);
uint64_t run_elapsed_ms(void);
uint64_t run_time_limit_ms(void); /* for all of this child's runs; 0: none */

/* Starts the finding, unless another thread has: then it never returns. */
void run_fails(finding_kind kind, unsigned waiver, const char *message);
_Noreturn void run_ends(void);

/* A finding at the call whose wrapper's frame is `frame`. */
_Noreturn void run_fails_at(finding_kind kind, const char *message, const void *frame);

/* ---- crew.c: the threads ---- */

#define CREW_FRAMES 8

typedef enum member_role { MEMBER_FREE, MEMBER_SCENARIO, MEMBER_POOL } member_role;

typedef struct member {
    _Atomic member_role role;
    atomic_bool released; /* joined or detached */
    atomic_int tid;       /* 0 until it starts */
    _Atomic pthread_t handle;
    unsigned number;
    uintptr_t started_at;
    void *(*body)(void *);
    void *arg;

    /* Written by the thread itself, and read by the watchdog. */
    const char *_Atomic waits_for; /* NULL while it runs */
    atomic_bool wait_ends;         /* by itself, in time */
    atomic_uint waits;
    _Atomic uintptr_t frames[CREW_FRAMES];
    const void *stack_top;
} member;

/* NULL in a thread that a prebuilt library started. */
extern _Thread_local member *crew_self;

void crew_adopt_main(const void *frame);
unsigned crew_size(void);
member *crew_member(unsigned index);
bool member_is_alive(member *thread);
void member_name(const member *thread, char name[static 32]);

/* The return addresses from a wrapper's frame outwards. */
size_t crew_backtrace(const void *frame, uintptr_t frames[static CREW_FRAMES]);

/* Brackets a call that blocks. `what` completes "waits for ...". */
void wait_begins(const char *what, bool ends_by_itself, const void *frame);
void wait_is_over(void);

/* Waits for the pool's threads to end, and checks that they were joined or detached. */
void crew_check_leftovers(void);
extern const char crew_awaited_ends[]; /* what it waits for meanwhile */

/* A thread of the engine's own, with a large stack. */
pthread_t start_bystander(void *(*body)(void *), void *arg);

/* Could not check: the machine refused a thread, which says nothing of the pool. */
_Noreturn void lack_threads(void);

extern atomic_bool in_forked_child;

/* ---- hooks.c ---- */

extern _Atomic uint64_t progress_made;
void nap(long microseconds);
bool call_must_fail(engine_call call);

void spin_lock(atomic_flag *lock);
void spin_unlock(atomic_flag *lock);

/* ---- calls.c, heap.c, jitter.c, watchdog.c ---- */

void call_was_reached(uintptr_t caller);

void heap_check_leftovers(void);

/* Chooses this run's delays. With no seed there are none, and time passes as the pool asks. */
void jitter_start(uint64_t seed);
bool jitter_is_on(void);
void jitter(void);
bool jitter_wakes_spuriously(void);

void watchdog_start(void);

#endif
