/* The threads of a schedule, from start to end. */
#ifndef HARNESS_EXPLORE_CORE_THREAD_H
#define HARNESS_EXPLORE_CORE_THREAD_H

#include "explore/core/bits.h"
#include "explore/core/export.h"
#include "explore/core/fiber.h"
#include "explore/memory/clock.h"

#include <pthread.h>
#include <signal.h>

#define MAX_KEYS 32
#define LINE_BITS 8

typedef enum wake_cause { WAKE_SIGNALLED, WAKE_TIMED_OUT, WAKE_CANCELLED } wake_cause;

#define NO_DEADLINE 0

/* What a thread is blocked on. */
typedef struct blocker {
    const void *object;
    int64_t deadline;
    const char *what;            /* "a wake-up on condition" */
    unsigned number;             /* follows `what`, unless it is 0 */
    struct thread *const *owner; /* where a lock keeps its holder, or NULL */
    uint32_t mask;               /* of a futex wait */
    bool cancellable;
} blocker;

/* See spin.h. */
typedef struct spin_history {
    bit_set visited[16];
    unsigned repeats, turns, clock_reads;
} spin_history;

typedef struct thread {
    unsigned id;      /* its slot, which a later thread may take over in a long schedule */
    uint32_t choices; /* made in this slot so far */
    fiber fiber;

    /* All from here on is cleared at the start. */
    uintptr_t site;          /* the return address of its latest call of the runtime */
    void *frame;             /* that call's frame, for a backtrace */
    void *stack_end;         /* the caller's stack pointer: the thread's stack is dead below it */
    const void *last_object; /* of its latest step */
    blocker blocker;
    wake_cause woken_by;
    spin_history spin;
    uint16_t visits[1 << LINE_BITS]; /* choices made, by a hash of their site and kind */
    unsigned full_barriers;          /* __sync operations that the prelude has announced */

    unsigned serial; /* unique in the schedule */
    unsigned number; /* among the pool's threads, or among the scenario's */
    bool of_pool, detached, joined, ended;
    uintptr_t started_at;
    void *(*body)(void *);
    int (*c11_body)(void *);     /* in the place of `body` */
    void (*client_body)(void *); /* what `body` calls, in a thread of the scenario */
    void *argument, *result;

    bool cancel_requested, cancel_disabled, cancel_anywhere;
    __pthread_unwind_buf_t *cleanup; /* the innermost pthread_cleanup_push */
    void *key_values[MAX_KEYS];
    sigset_t blocked_signals;

    vector_clock clock;
    vector_clock at_release_fence;  /* what its relaxed stores release */
    vector_clock for_acquire_fence; /* what its relaxed loads would have acquired */
} thread;

typedef struct thread_table {
    unsigned slots_used, started, started_by_pool;
    bool alone; /* no second thread has started, so nothing can race or be stale */
    thread slots[MAX_THREADS];
} thread_table;

extern thread_table threads;
extern thread *current;

/* On AArch64 a frame's address is at its far end, so it does not say where the caller's ends. */
#define NOTE_FRAME(of)                                                                             \
    ((of)->frame = __builtin_frame_address(0), (of)->stack_end = __builtin_dwarf_cfa())

/* Opens each function that the child calls, so that the runtime knows from where. */
#define ENTER() (current->site = (uintptr_t)__builtin_return_address(0), NOTE_FRAME(current))

/* Defines the model of a function of libc, whose result is one expression. */
#define MODEL(type, name, parameters, result)                                                      \
    __attribute__((visibility("default"))) type __wrap_##name parameters;                          \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        ENTER();                                                                                   \
        return result;                                                                             \
    }

void threads_reset(void);

/* A runnable thread. All that the current one has done happens before it, unless it is the first.
 */
thread *thread_start(void *(*body)(void *), void *argument, bool of_pool);

/* Runs the clean-up handlers and key destructors, and ends the current thread. */
_Noreturn void thread_exit(void *result);

/* Waits for the end of `other`. False if the deadline came first. */
bool thread_join(thread *other, int64_t deadline);

/* A cancellation point. */
void thread_test_cancel(void);

/* Names stay valid until four more have been asked for. */
const char *thread_name(const thread *named);
const char *thread_name_of_slot(unsigned id);
const char *thread_names(bit_set slots); /* valid until the next call */

/* The destructor of each pthread key, or NULL. */
extern void (*key_destructors[MAX_KEYS])(void *);

static inline tick thread_now(const thread *self) { return self->clock.of[self->id].happened; }

/* What the thread does from now on is not covered by the clocks that it has handed on. */
static inline void thread_tick(thread *self)
{
    self->clock.of[self->id].happened++;
    self->clock.of[self->id].seen++;
}

static inline void acquire_from(const vector_clock *released)
{
    clock_join(&current->clock, released);
}

static inline void release_to(vector_clock *released)
{
    clock_join(released, &current->clock);
    thread_tick(current);
}

#endif
