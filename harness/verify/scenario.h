/* The contract as small scenarios, each written once, and the hooks that an engine gives them.
 *
 * Scenarios are compiled without instrumentation, so their bookkeeping neither races nor orders
 * anything. Only scenarios/payload.c, the data that a pool must hand over safely, is instrumented
 * as the pool is. Scenarios allocate nothing and block only in the hooks, so every allocation,
 * thread and pthread call that an engine sees is the pool's. They keep a few statics, which each
 * run sets anew, use _Thread_local, and need up to 64 KiB of stack unless NEEDS_REAL_THREADS. */
#ifndef HARNESS_VERIFY_SCENARIO_H
#define HARNESS_VERIFY_SCENARIO_H

#include <poolbench/backend.h>

#include <stdatomic.h>

/* What a scenario may need beside the flags of kit/needs.h. The library's stand-in for an operation
 * counts only for a built-in design, which is shipped with it. */
enum {
    NEEDS_OWN_WAIT = 1 << 22,
    NEEDS_OWN_SHUTDOWN = 1 << 23,
    NEEDS_OWN_JOIN = 1 << 24,
    NEEDS_OWN_LOOP = 1 << 25,
    NEEDS_OWN_ENTER = 1 << 26,
    NEEDS_OWN_SUBMIT_WITH = 1 << 27,
    NEEDS_LIBRARY = 1 << 28, /* a built-in design */
    /* Of the engine. */
    NEEDS_FAILURES = 1 << 29,     /* engine_fail_call */
    NEEDS_REAL_THREADS = 1 << 30, /* too long for a controlled scheduler */
    NEEDS_FORK = 1 << 15,         /* engine_fork_and_exit */
    NEEDS_WORKLOADS = 1 << 14     /* engine_run_workloads */
};

typedef enum scenario_size {
    SCENARIO_SMALL,  /* up to 4 tasks and 3 workers: worth an exhaustive search */
    SCENARIO_MEDIUM, /* up to about 20 tasks */
    SCENARIO_LARGE   /* up to about 1,500 tasks: give it a share of time, not of runs */
} scenario_size;

typedef struct scenario {
    const char *name;
    const char *promise;
    void (*run)(void); /* creates, uses and destroys a pool, then checks what is left */
    scenario_size size;
    unsigned needs;    /* NEEDS_ flags */
    unsigned waiver;   /* the PB_LACKS_ flag whose promise this checks, or 0 */
    unsigned emphasis; /* extra shares of a search, where faults are narrowest */
} scenario;

/* Simplest first, so that a fault is blamed on the most basic promise that it breaks. NULL past the
 * last. */
const scenario *scenario_at(size_t index);

/* The pool under test. protocol_begin sets it, and it never changes. */
typedef struct scenario_subject {
    pb_backend backend;
    const char *options;
    pb_promises promises;
    unsigned offers; /* the flags above that the backend and the engine meet */
} scenario_subject;

extern scenario_subject subject;

/* The hooks. None orders memory, except the start and the join of a thread. */

/* A count of events that only grows. Read it with a relaxed load. Its growth is progress. */
typedef atomic_uint tally;

/* Adds one and wakes those who wait. Returns the new count. A scheduling point, before the add. */
unsigned engine_count(tally *events);

/* Blocks until `events` reaches `count`. `what` completes "waits for ...", and is a literal. */
void engine_await(tally *events, unsigned count, const char *what);

/* The same, but gives up once the other threads make no progress without this one. */
void engine_linger(tally *events, unsigned count);

/* Lets the others run, and lets time pass for the pool's timed waits. Is no progress. */
void engine_sleep(unsigned microseconds);

/* A seeded choice below `count`, which a replay repeats. 0 is the simplest case. Only the
 * scenario's first thread chooses. */
unsigned engine_choose(unsigned count);

/* A line for the story, such as "submits task %u". `format` is a literal with at most one %u. */
void engine_note(const char *format, unsigned number);

/* A thread of the scenario's own, which never fails to start and is not the pool's. */
typedef struct engine_thread engine_thread;
engine_thread *engine_start_thread(void (*body)(void *), void *arg);
void engine_join_thread(engine_thread *thread);

typedef enum engine_call { CALL_ALLOCATE, CALL_START_THREAD } engine_call;

/* Makes the pool's nth call of this kind from now fail, once. 1 is the next, and 0 none. */
void engine_fail_call(engine_call call, unsigned nth);
bool engine_call_failed(void);

/* Called once every pool is destroyed. Lets the pool's threads finish, as detached ones may have
 * to. Then it is a finding if one never ends, if one was neither joined nor detached, or if a block
 * that the pool allocated is neither freed nor reachable from static or thread-local storage. */
void engine_check_leftovers(void);

/* Forks, calls exit in the child, and waits for it. Only engines that offer NEEDS_FORK have it. */
void engine_fork_and_exit(void) __attribute__((weak));

/* Runs each workload at a small size. Only engines that offer NEEDS_WORKLOADS have it. */
void engine_run_workloads(void) __attribute__((weak));

/* Whether a run has lasted long enough to cut its long loops short. Without it, none has. */
bool engine_run_is_overdue(void) __attribute__((weak));

/* Ends the run with a FINDING_BROKEN_PROMISE. A `waiver` of 0 means the scenario's own. */
_Noreturn void engine_broken(unsigned waiver, const char *message);

#endif
