#include "core/offer.h"

static void count_forks(pb__offer *offer, atomic_uint *count, int change)
{
    if (offer->is_fork)
        atomic_fetch_add_explicit(count, (unsigned)change, memory_order_relaxed);
}

static bool claim(pb__offer *offer)
{
    /* Relaxed: the queue publishes the task, and `done` publishes its effects. */
    if (atomic_exchange_explicit(&offer->claimed, true, memory_order_relaxed))
        return false;
    count_forks(offer, &offer->pool->offers_unclaimed, -1);
    return true;
}

static void release(pb__offer *offer)
{
    /* Pairs with the other holder's release, so that its last use comes before the free. */
    if (atomic_fetch_sub_explicit(&offer->references, 1, memory_order_acq_rel) == 1) {
        sem_destroy(&offer->done);
        free(offer);
    }
}

static void leave_queue(pb__errand *errand, bool discarded)
{
    pb__offer *offer = (pb__offer *)errand;
    count_forks(offer, &offer->pool->offers_queued, -1);
    if (!(discarded && offer->is_fork) && claim(offer)) {
        if (discarded)
            pb__discard(offer->pool, offer->task.fn, offer->task.arg);
        else
            offer->task.fn(offer->task.arg);
        sem_post(&offer->done);
    }
    release(offer);
}

pb_status pb__offer_submit(pb__offer **offer, pb_pool *pool, pb__task task, bool is_fork)
{
    pb__offer *made = malloc(sizeof *made);
    if (!made)
        return PB_NO_MEMORY;
    *made = (pb__offer){{leave_queue}, pool, task, is_fork, .references = 2};
    sem_init(&made->done, 0, 0);
    count_forks(made, &pool->offers_unclaimed, 1);
    count_forks(made, &pool->offers_queued, 1);
    pb_submit_options options = {.timeout_ns = is_fork ? PB_NO_WAIT : 0};
    pb_status status = pb_submit_with(pool, pb__run_errand, made, options);
    if (status == PB_OK) {
        *offer = made;
    } else {
        claim(made);
        leave_queue(&made->errand, true);
        release(made);
    }
    return status;
}

bool pb__offer_run_here(pb__offer *offer)
{
    if (!claim(offer))
        return false;
    pb__task task = offer->task;
    release(offer);
    task.fn(task.arg);
    return true;
}

void pb__offer_await(pb__offer *offer)
{
    pb__semaphore_wait(&offer->done);
    release(offer);
}
