/* How tasks get into `adaptive`: a worker's go to its deque, and an outside thread's to its lane.
 */
#include "designs/adaptive/adaptive.h"

/* The lane that this thread used last, and whose it is. */
static PB__THREAD_LOCAL struct {
    uint64_t identity;
    pb__lane *lane;
} recent;

PB__OUT_OF_LINE static pb_status notify_armed(pb__adaptive *pool)
{
    pb__parking *parking = &pool->scheduler.parking;
    bool was_asleep = pb__parking_all_parked(parking);
    pb__parking_notify_armed(parking);
    /* An idle CPU is slow to start. If the submitter goes on to wait, its own is ready sooner.
     * mutate: without the spare worker a task only starts later. */
    if (was_asleep)
        pb__parking_wake_spare(parking);
    return PB_OK;
}

/* Every slow path is a tail call, so that the fast ones need no stack frame. */
PB__INLINE pb_status notify(pb__adaptive *pool)
{
    return pb__parking_is_armed(&pool->scheduler.parking) ? notify_armed(pool) : PB_OK;
}

/* A thread that inherits the identity of a dead one inherits its lane too. */
static pb__lane *find_own_lane(pb__adaptive *pool)
{
    unsigned unshared = (unsigned)pb__min(pb__producer_count(pool), pool->most_producers - 1);
    for (unsigned i = 0; i < unshared; i++) {
        pb__producer *producer = pool->producers.at[i];
        if (pthread_equal(producer->thread, pthread_self())) {
            pb__lane_length(&producer->lane); /* acquires what the last producer wrote */
            return &producer->lane;
        }
    }
    return NULL;
}

static bool add_producer(pb__adaptive *pool, unsigned count)
{
    pb__producer *producer = pb__alloc_lines(sizeof *producer);
    if (!producer)
        return false;
    pb__lane_init(&producer->lane, &pool->chunks);
    producer->thread = pthread_self();
    pool->producers.at[count] = producer;
    /* Pairs with the load in pb__producer_count. */
    atomic_store_explicit(&pool->producers.count, count + 1, memory_order_release);
    return true;
}

static bool push_to_newest_lane(pb__adaptive *pool, pb__task task)
{
    pthread_mutex_lock(&pool->producers.lock);
    unsigned count = pb__producer_count(pool);
    bool pushed = (count == pool->most_producers || add_producer(pool, count++)) &&
                  pb__lane_push(&pool->producers.at[count - 1]->lane, task);
    pthread_mutex_unlock(&pool->producers.lock);
    return pushed;
}

PB__OUT_OF_LINE static pb_status submit_outside_slowly(pb__adaptive *pool, pb_task_fn fn, void *arg)
{
    pb__task task = {fn, arg};
    pb__lane *lane = recent.identity == pool->identity ? recent.lane : find_own_lane(pool);
    if (lane) {
        recent.identity = pool->identity;
        recent.lane = lane;
    }
    bool pushed = lane ? pb__lane_push(lane, task) : push_to_newest_lane(pool, task);
    return pushed ? notify(pool) : PB_NO_MEMORY;
}

PB__OUT_OF_LINE static pb_status submit_inside_slowly(pb__adaptive *pool, pb_task_fn fn, void *arg)
{
    pb__adaptive_worker *worker = pb__here.worker;
    pb__task task = {fn, arg};
    bool pushed =
        pb__split_deque_push(&worker->deque, task) || pb__lane_push(&worker->overflow, task);
    return pushed ? notify(pool) : PB_NO_MEMORY;
}

pb_status pb__adaptive_submit(void *self, pb_task_fn fn, void *arg)
{
    pb__adaptive *pool = self;
    pb__task task = {fn, arg};
    if (pb__here.pool == pool) {
        pb__adaptive_worker *worker = pb__here.worker;
        return pb__split_deque_try_push(&worker->deque, task) ? notify(pool)
                                                              : submit_inside_slowly(pool, fn, arg);
    }
    bool pushed = recent.identity == pool->identity && pb__lane_try_push(recent.lane, task);
    return PB__LIKELY(pushed) ? notify(pool) : submit_outside_slowly(pool, fn, arg);
}
