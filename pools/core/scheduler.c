#include "core/scheduler.h"

void *pb__scheduler_create(size_t size, const pb_config *config, bool (*has_work)(void *pool))
{
    pb__scheduler *scheduler = pb__alloc_lines(size);
    if (!scheduler)
        return NULL;
    if (!pb__parking_init(&scheduler->parking, scheduler, has_work, config->workers)) {
        pb__parking_destroy(&scheduler->parking);
        free(scheduler);
        return NULL;
    }
    pb__crew_init(&scheduler->crew, config);
    pb__activity_init(&scheduler->activity);
    return scheduler;
}

void pb__scheduler_wait_idle(void *pool)
{
    pb__scheduler *scheduler = pool;
    pb__activity_wait_idle(&scheduler->activity, &scheduler->parking);
}

void pb__scheduler_stop(pb__scheduler *scheduler)
{
    pb__scheduler_wait_idle(scheduler);
    pb__crew_shutdown(scheduler, PB_DRAIN); /* a stop hook may yet try to enter */
    pb__parking_close(&scheduler->parking);
    pb__crew_destroy(&scheduler->crew);
    pb__activity_destroy(&scheduler->activity);
    pb__parking_destroy(&scheduler->parking);
}

void pb__scheduler_counters(void *pool, pb_counters *counters)
{
    pb__scheduler *scheduler = pool;
    pb__crew_counters(pool, counters);
    counters->steals = atomic_load_explicit(&scheduler->steals, memory_order_relaxed);
    pthread_mutex_lock(&scheduler->parking.lock);
    counters->parks = scheduler->parking.parks;
    pthread_mutex_unlock(&scheduler->parking.lock);
}
