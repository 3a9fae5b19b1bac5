/* What the lock-free designs share: one worker loop, parking, idleness and shutdown. A design adds
 * its queues, `has_work` to look at them, and `next` to take from them. */
#ifndef PB_CORE_SCHEDULER_H
#define PB_CORE_SCHEDULER_H

#include "core/activity.h"
#include "core/crew.h"

typedef struct pb__scheduler {
    pb__crew crew;
    pb__parking parking;
    pb__activity activity;
    alignas(PB__LINE) _Atomic(uint64_t) steals; /* relaxed, pairing with nothing: a statistic */
} pb__scheduler;

/* Allocates a zeroed design of `size` bytes that starts with a scheduler. */
void *pb__scheduler_create(size_t size, const pb_config *config, bool (*has_work)(void *pool));

/* Waits until the pool is idle, and joins the workers. The design then frees its queues, and
 * itself. */
void pb__scheduler_stop(pb__scheduler *scheduler);

void pb__scheduler_wait_idle(void *pool);
void pb__scheduler_counters(void *pool, pb_counters *counters);

/* For a descriptor, beside the design's own `create` and `destroy`. */
#define PB__SCHEDULER_OPERATIONS                                                                   \
    .create = create, .destroy = destroy, .wait_idle = pb__scheduler_wait_idle,                    \
    .shutdown = pb__crew_shutdown, .counters = pb__scheduler_counters,                             \
    .is_inside = pb__crew_is_inside

/* For the option tables of designs whose queues have wrapping indices and a masked capacity. */
#define PB__WRAP_AFTER_OPTION                                                                      \
    {                                                                                              \
        "wrap-after", PB_OPTION_INTEGER, 0, 1e9, "0",                                              \
            "for testing: start indices this far below their limit"                                \
    }

static inline const char *pb__check_capacity(const pb_value *capacity)
{
    return capacity->integer & (capacity->integer - 1) ? "capacity must be a power of two" : NULL;
}

static inline unsigned pb__scheduler_workers(const pb__scheduler *scheduler)
{
    return scheduler->crew.config.workers;
}

static inline void pb__scheduler_count_steal(pb__scheduler *scheduler)
{
    atomic_fetch_add_explicit(&scheduler->steals, 1, memory_order_relaxed);
}

/* Tries `steal` on every other worker, from a random one on, so that thieves spread out. */
PB__INLINE pb__task pb__scheduler_steal(pb__scheduler *scheduler, void *thief, unsigned index,
                                        pb__task (*steal)(void *thief, unsigned victim))
{
    static PB__THREAD_LOCAL uint32_t random;
    unsigned workers = pb__scheduler_workers(scheduler);
    random = random * 1664525U + 1013904223U + 2 * index;
    unsigned victim = (unsigned)((uint64_t)random * workers >> 32);
    for (unsigned tried = 0; tried < workers; tried++) {
        pb__task task = victim == index ? PB__NO_TASK : steal(thief, victim);
        if (task.fn) {
            pb__scheduler_count_steal(scheduler);
            return task;
        }
        victim = victim + 1 == workers ? 0 : victim + 1;
    }
    return PB__NO_TASK;
}

/* The worker loop. `next` may fail while there is work, but not while the worker holds a task that
 * has_work cannot see. */
PB__INLINE void pb__scheduler_work(pb__scheduler *scheduler, unsigned index, void *worker,
                                   pb__task (*next)(void *worker))
{
    pb__search search = {.worker = index};
    pb__here.worker = worker;
    for (bool open = pb__parking_start(&scheduler->parking, &search); open;
         open = pb__parking_await_work(&scheduler->parking, &search)) {
        pb__activity_begin(&scheduler->activity);
        pb__task task = next(worker);
        if (task.fn)
            pb__parking_found(&scheduler->parking, &search);
        for (; task.fn; task = next(worker))
            pb__crew_run(&scheduler->crew, task);
        pb__activity_end(&scheduler->activity);
    }
}

#endif
