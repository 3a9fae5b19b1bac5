#include "core/monitor.h"

void pb__condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

bool pb__condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t deadline_ns)
{
    if (deadline_ns == PB__FOREVER)
        return pthread_cond_wait(condition, lock) == 0;
    struct timespec deadline = {deadline_ns / PB__NS_PER_SECOND, deadline_ns % PB__NS_PER_SECOND};
    return pthread_cond_timedwait(condition, lock, &deadline) == 0;
}

void *pb__monitor_create(size_t size, const pb_config *config)
{
    pb__monitor *monitor = pb__alloc_lines(size);
    if (monitor) {
        pb__crew_init(&monitor->crew, config);
        pthread_mutex_init(&monitor->lock, NULL);
        pb__condition_init(&monitor->work);
        pb__condition_init(&monitor->idle);
    }
    return monitor;
}

bool pb__monitor_sleep_until(pb__monitor *monitor, int64_t deadline_ns)
{
    monitor->parks++;
    monitor->sleepers++;
    bool woken = pb__condition_wait(&monitor->work, &monitor->lock, deadline_ns);
    monitor->sleepers--;
    return woken;
}

static void await_idle(pb__monitor *monitor)
{
    while (monitor->queued > 0 || monitor->running > 0)
        pthread_cond_wait(&monitor->idle, &monitor->lock);
}

void pb__monitor_wait_idle(void *pool)
{
    pb__monitor *monitor = pool;
    pthread_mutex_lock(&monitor->lock);
    await_idle(monitor);
    pthread_mutex_unlock(&monitor->lock);
}

void pb__monitor_close(pb__monitor *monitor)
{
    pthread_mutex_lock(&monitor->lock);
    await_idle(monitor);
    monitor->closed = true;
    pthread_cond_broadcast(&monitor->work);
    pthread_mutex_unlock(&monitor->lock);
}

void pb__monitor_free(pb__monitor *monitor)
{
    pb__crew_destroy(&monitor->crew);
    pthread_cond_destroy(&monitor->idle);
    pthread_cond_destroy(&monitor->work);
    pthread_mutex_destroy(&monitor->lock);
    free(monitor);
}

void pb__monitor_counters(void *pool, pb_counters *counters)
{
    pb__monitor *monitor = pool;
    pb__crew_counters(pool, counters);
    pthread_mutex_lock(&monitor->lock);
    counters->parks = monitor->parks;
    pthread_mutex_unlock(&monitor->lock);
}
