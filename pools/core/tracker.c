#include "core/tracker.h"

#include <pthread.h>

enum { SUBMITTED, COMPLETED, REJECTED, DISCARDED, COUNT_KINDS };

struct pb__tracker {
    pb_pool *pool;
    /* Relaxed, pairing with nothing: neither the flag nor the counts publish data. */
    atomic_bool cancelled;
    alignas(PB__LINE) _Atomic(uint64_t) counts[COUNT_KINDS];
    /* Reaches zero only under `lock`, so a waiter that sees zero may free the tracker. */
    atomic_size_t pending;
    pthread_mutex_t lock;
    pthread_cond_t idle;
};

typedef struct tracked_task {
    pb__errand errand;
    pb__tracker *tracker;
    pb__task task;
} tracked_task;

static PB__THREAD_LOCAL pb__tracker *running_for;

pb__tracker *pb__tracker_create(pb_pool *pool)
{
    pb__tracker *tracker = pb__alloc_lines(sizeof *tracker);
    if (tracker) {
        tracker->pool = pool;
        pthread_mutex_init(&tracker->lock, NULL);
        pthread_cond_init(&tracker->idle, NULL);
    }
    return tracker;
}

void pb__tracker_destroy(pb__tracker *tracker)
{
    if (!tracker)
        return;
    pthread_cond_destroy(&tracker->idle);
    pthread_mutex_destroy(&tracker->lock);
    free(tracker);
}

static void count(pb__tracker *tracker, int kind)
{
    if (tracker->pool->config.count_tasks)
        atomic_fetch_add_explicit(&tracker->counts[kind], 1, memory_order_relaxed);
}

/* Both releases pair with the acquire in pb__tracker_wait_idle. */
static void retire(pb__tracker *tracker)
{
    size_t pending = atomic_load_explicit(&tracker->pending, memory_order_relaxed);
    while (pending > 1) {
        if (atomic_compare_exchange_weak_explicit(&tracker->pending, &pending, pending - 1,
                                                  memory_order_release, memory_order_relaxed))
            return;
    }
    pthread_mutex_lock(&tracker->lock);
    if (atomic_fetch_sub_explicit(&tracker->pending, 1, memory_order_release) == 1)
        pthread_cond_broadcast(&tracker->idle);
    pthread_mutex_unlock(&tracker->lock);
}

static void finish(pb__errand *errand, bool discarded)
{
    tracked_task tracked = *(tracked_task *)errand;
    pb__tracker *tracker = tracked.tracker;
    free(errand);
    if (discarded || atomic_load_explicit(&tracker->cancelled, memory_order_relaxed)) {
        pb__discard(tracker->pool, tracked.task.fn, tracked.task.arg);
        count(tracker, DISCARDED);
    } else {
        pb__tracker *outer = running_for;
        running_for = tracker;
        tracked.task.fn(tracked.task.arg);
        running_for = outer;
        count(tracker, COMPLETED);
    }
    retire(tracker);
}

pb_status pb__tracker_submit(pb__tracker *tracker, pb__task task, pb_submit_options options)
{
    tracked_task *tracked = malloc(sizeof *tracked);
    if (!tracked)
        return PB_NO_MEMORY;
    *tracked = (tracked_task){{finish}, tracker, task};
    /* Relaxed: the backend orders this before the task, and so before its retirement. */
    atomic_fetch_add_explicit(&tracker->pending, 1, memory_order_relaxed);
    pb_status status =
        pb__backend_submit(tracker->pool, (pb__task){pb__run_errand, tracked}, options);
    if (status != PB_OK) {
        free(tracked);
        retire(tracker);
    }
    return status;
}

bool pb__tracker_is_inside(const pb__tracker *tracker) { return running_for == tracker; }

void pb__tracker_wait_idle(pb__tracker *tracker)
{
    pthread_mutex_lock(&tracker->lock);
    /* Acquire pairs with the releases in retire. */
    while (atomic_load_explicit(&tracker->pending, memory_order_acquire) != 0)
        pthread_cond_wait(&tracker->idle, &tracker->lock);
    pthread_mutex_unlock(&tracker->lock);
}

void pb__tracker_cancel(pb__tracker *tracker)
{
    atomic_store_explicit(&tracker->cancelled, true, memory_order_relaxed);
}

void pb__tracker_count_submission(pb__tracker *tracker, pb_status status)
{
    count(tracker, status == PB_OK ? SUBMITTED : REJECTED);
}

void pb__tracker_counters(pb__tracker *tracker, pb_counters *counters)
{
    uint64_t *const fields[] = {[SUBMITTED] = &counters->submitted,
                                [COMPLETED] = &counters->completed,
                                [REJECTED] = &counters->rejected,
                                [DISCARDED] = &counters->discarded};
    for (int kind = 0; kind < COUNT_KINDS; kind++)
        *fields[kind] = atomic_load_explicit(&tracker->counts[kind], memory_order_relaxed);
}
