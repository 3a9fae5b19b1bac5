/* A design's threads: their names, stacks, hooks and counts, and whether they still take tasks.
 * Every design's state starts with a crew, so the functions that take `void *pool` serve as its
 * operations. */
#ifndef PB_CORE_CREW_H
#define PB_CORE_CREW_H

#include "core/basics.h"

typedef struct pb__thread pb__thread;

typedef struct pb__crew {
    pb_config config;
    char name[16];
    /* Relaxed, pairing with nothing: they publish no data. */
    atomic_bool stopped, cancelled;

    alignas(PB__LINE) pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t none_passing;
    pb__thread *joinable;
    unsigned passing; /* threads that end by themselves, and are not yet in `joinable` */
    unsigned started, live, peak;
} pb__crew;

/* The pool whose task this thread is running, and the design's own state for the thread. */
typedef struct pb__place {
    void *pool;
    void *worker;
} pb__place;

extern PB__THREAD_LOCAL pb__place pb__here;

void pb__crew_init(pb__crew *crew, const pb_config *config);

/* Ends a design's create: starts `config.workers` threads that last until destroy, and returns the
 * pool. If one cannot start, destroys the pool and returns NULL. A NULL pool is passed through. */
void *pb__crew_launch(void *pool, void (*work)(void *pool, unsigned index),
                      void (*destroy)(void *pool));

/* Starts a thread that may end at any time. */
pb_status pb__crew_start_passing(pb__crew *crew, void (*work)(void *pool, pb__task first),
                                 pb__task first);

/* Joins every thread. They must have been told to leave. */
void pb__crew_destroy(pb__crew *crew);

void pb__crew_shutdown(void *pool, pb_shutdown_mode mode);
bool pb__crew_is_inside(void *pool);
void pb__crew_counters(void *pool, pb_counters *counters);

/* The core refuses submissions itself. This is for outside threads that are past that point. */
static inline bool pb__crew_refuses(pb__crew *crew)
{
    return PB__UNLIKELY(atomic_load_explicit(&crew->stopped, memory_order_relaxed)) &&
           pb__here.pool != crew;
}

static inline void pb__crew_discard(pb__crew *crew, pb__task task)
{
    crew->config.on_discard(crew->config.context, task.fn, task.arg);
}

PB__INLINE void pb__crew_run(pb__crew *crew, pb__task task)
{
    if (PB__UNLIKELY(atomic_load_explicit(&crew->cancelled, memory_order_relaxed)))
        pb__crew_discard(crew, task);
    else
        task.fn(task.arg);
}

/* Runs a task in a thread that is not the pool's, so that its children count as the pool's. */
PB__INLINE void pb__crew_run_in_caller(pb__crew *crew, pb__task task)
{
    void *outer = pb__here.pool;
    pb__here.pool = crew;
    pb__crew_run(crew, task);
    pb__here.pool = outer;
}

#endif
