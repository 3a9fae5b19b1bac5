/* What the lock-based designs share: one mutex over a queue, one worker loop and one shutdown. The
 * loop is inlined into each design, and so bound to its queue at compile time. */
#ifndef PB_CORE_MONITOR_H
#define PB_CORE_MONITOR_H

#include "core/crew.h"

typedef struct pb__monitor {
    pb__crew crew;
    alignas(PB__LINE) pthread_mutex_t lock; /* guards the rest, and the design's queue */
    size_t queued, running;
    unsigned sleepers;
    bool closed; /* idle for good: the workers leave */
    uint64_t parks;
    pthread_cond_t work, idle;
} pb__monitor;

/* Allocates a zeroed design of `size` bytes that starts with a monitor. */
void *pb__monitor_create(size_t size, const pb_config *config);

/* Waits until the pool is idle, and tells the workers to leave. */
void pb__monitor_close(pb__monitor *monitor);
/* Joins the workers and frees the design. */
void pb__monitor_free(pb__monitor *monitor);

void pb__monitor_wait_idle(void *pool);
void pb__monitor_counters(void *pool, pb_counters *counters);

/* For a descriptor, beside the design's own `create`, `destroy` and `submit`. */
#define PB__MONITOR_OPERATIONS                                                                     \
    .create = create, .destroy = destroy, .submit = submit, .wait_idle = pb__monitor_wait_idle,    \
    .counters = pb__monitor_counters, .is_inside = pb__crew_is_inside

#define PB__FOREVER INT64_MAX

void pb__condition_init(pthread_cond_t *condition);
/* Waits until a time on pb__now_ns's clock. False if it came. */
bool pb__condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t deadline_ns);

/* These are called with the lock held. */

bool pb__monitor_sleep_until(pb__monitor *monitor, int64_t deadline_ns);

static inline bool pb__monitor_sleep(void *pool)
{
    return pb__monitor_sleep_until(pool, PB__FOREVER);
}

static inline void pb__monitor_queued_one(pb__monitor *monitor)
{
    monitor->queued++;
    if (monitor->sleepers > 0)
        pthread_cond_signal(&monitor->work);
}

static inline void pb__monitor_finished_one(pb__monitor *monitor)
{
    if (--monitor->running == 0 && monitor->queued == 0)
        pthread_cond_broadcast(&monitor->idle);
}

/* The worker loop. `take` removes the next task. `await` waits for one, maybe in vain, and returns
 * false if this worker should retire. Workers stay until the pool is closed, so that the children
 * of the last tasks find all of them. */
PB__INLINE void pb__monitor_serve(pb__monitor *monitor, pb__task (*take)(void *pool),
                                  bool (*await)(void *pool))
{
    while (!monitor->closed) {
        if (monitor->queued == 0) {
            if (!await(monitor))
                return;
            continue;
        }
        pb__task task = take(monitor);
        monitor->queued--;
        monitor->running++;
        pthread_mutex_unlock(&monitor->lock);
        pb__crew_run(&monitor->crew, task);
        pthread_mutex_lock(&monitor->lock);
        pb__monitor_finished_one(monitor);
    }
}

/* Defines a design's `submit`, `submit_with` and `work` round its queue. `put` adds a task. */
#define PB__DEFINE_MONITOR_LOOP(put, take, await)                                                  \
    static inline pb_status submit_with(void *pool, pb_task_fn fn, void *arg,                      \
                                        pb_submit_options options)                                 \
    {                                                                                              \
        pb__monitor *monitor = pool;                                                               \
        pthread_mutex_lock(&monitor->lock);                                                        \
        pb_status status = put(pool, (pb__task){fn, arg}, options);                                \
        if (status == PB_OK)                                                                       \
            pb__monitor_queued_one(monitor);                                                       \
        pthread_mutex_unlock(&monitor->lock);                                                      \
        return status;                                                                             \
    }                                                                                              \
    static pb_status submit(void *pool, pb_task_fn fn, void *arg)                                  \
    {                                                                                              \
        return submit_with(pool, fn, arg, (pb_submit_options){0});                                 \
    }                                                                                              \
    static void work(void *pool, unsigned index)                                                   \
    {                                                                                              \
        pb__monitor *monitor = pool;                                                               \
        (void)index;                                                                               \
        pthread_mutex_lock(&monitor->lock);                                                        \
        pb__monitor_serve(monitor, take, await);                                                   \
        pthread_mutex_unlock(&monitor->lock);                                                      \
    }

#endif
