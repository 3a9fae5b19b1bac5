#include "core/activity.h"

#define ACTIVE UINT64_C(1)
#define WAITER (UINT64_C(1) << 16)
#define BEGUN (UINT64_C(1) << 32)

enum { SPIN_NS = 50000, UNYIELDING_NS = 3000, GAP_NS = 100 };

void pb__activity_init(pb__activity *activity)
{
    atomic_init(&activity->word, 0);
    pthread_mutex_init(&activity->lock, NULL);
    pthread_cond_init(&activity->none_active, NULL);
}

void pb__activity_destroy(pb__activity *activity)
{
    pthread_cond_destroy(&activity->none_active);
    pthread_mutex_destroy(&activity->lock);
}

void pb__activity_begin(pb__activity *activity)
{
    /* Relaxed: each write that takes a task from a queue is a release, which publishes this to
     * whoever sees the task gone. */
    atomic_fetch_add_explicit(&activity->word, BEGUN + ACTIVE, memory_order_relaxed);
}

void pb__activity_end(pb__activity *activity)
{
    /* Release pairs with the acquire in is_idle, so that a waiter sees what the tasks wrote. */
    uint64_t word =
        atomic_fetch_sub_explicit(&activity->word, ACTIVE, memory_order_release) - ACTIVE;
    if (word % WAITER == 0 && word % BEGUN != 0) {
        /* Passing through the lock lets a waiter that has just looked get to sleep first. */
        pb__lock_soon(&activity->lock);
        pthread_mutex_unlock(&activity->lock);
        pthread_cond_broadcast(&activity->none_active);
    }
}

static bool is_idle(pb__activity *activity, pb__parking *parking)
{
    /* Acquire pairs with the release in pb__activity_end. */
    uint64_t before = atomic_load_explicit(&activity->word, memory_order_acquire);
    return before % WAITER == 0 && !parking->has_work(parking->pool) &&
           atomic_load_explicit(&activity->word, memory_order_relaxed) / BEGUN == before / BEGUN;
}

/* A short burst ends sooner than a context switch would, so the first looks do not even yield. */
static bool spin_until_idle(pb__activity *activity, pb__parking *parking)
{
    int64_t start = pb__now_ns();
    for (int64_t now = start; now - start < SPIN_NS && !pb__parking_is_crowded(parking);
         now = pb__spin_until(now + GAP_NS)) {
        if (is_idle(activity, parking))
            return true;
        if ((now - start > UNYIELDING_NS || parking->cpus == 1) && !pb__parking_yield(parking))
            break;
    }
    return false;
}

void pb__activity_wait_idle(pb__activity *activity, pb__parking *parking)
{
    if (spin_until_idle(activity, parking))
        return;
    /* Relaxed: in the one word, pb__activity_end either sees this waiter or is seen by it. */
    pthread_mutex_lock(&activity->lock);
    atomic_fetch_add_explicit(&activity->word, WAITER, memory_order_relaxed);
    while (!is_idle(activity, parking))
        pthread_cond_wait(&activity->none_active, &activity->lock);
    atomic_fetch_sub_explicit(&activity->word, WAITER, memory_order_relaxed);
    pthread_mutex_unlock(&activity->lock);
}
