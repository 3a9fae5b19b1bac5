/* Where a worker of `adaptive` finds its next task. */
#include "designs/adaptive/adaptive.h"

bool pb__adaptive_has_work(void *self)
{
    pb__adaptive *pool = self;
    for (unsigned i = pb__producer_count(pool); i-- > 0;) {
        if (pb__lane_length(&pool->producers.at[i]->lane) > 0)
            return true;
    }
    for (unsigned i = 0; i < pb__scheduler_workers(&pool->scheduler); i++) {
        pb__adaptive_worker *worker = &pool->workers[i];
        if (pb__forks_on_offer(&worker->forks) || pb__split_deque_length(&worker->deque) > 0 ||
            pb__lane_length(&worker->overflow) > 0)
            return true;
    }
    return false;
}

static size_t take_share(pb__adaptive_worker *self, pb__lane *lane, pb__task *tasks, size_t most)
{
    return pb__lane_take(lane, tasks, most, pb__scheduler_workers(&self->pool->scheduler));
}

/* Serves the outside threads in turn. */
static size_t take_from_producers(pb__adaptive_worker *self, pb__task *tasks, size_t most)
{
    size_t count = 0;
    unsigned producers = pb__producer_count(self->pool);
    for (unsigned tried = 0; tried < producers && count == 0; tried++) {
        self->next_producer = self->next_producer + 1 < producers ? self->next_producer + 1 : 0;
        count = take_share(self, &self->pool->producers.at[self->next_producer]->lane, tasks, most);
    }
    return count;
}

/* `count` tasks have been written to the empty deque. Keeps the oldest, and publishes the others.
 */
static pb__task adopt(pb__adaptive_worker *self, size_t count)
{
    if (count == 0)
        return PB__NO_TASK;
    pb__parking *parking = &self->pool->scheduler.parking;
    pb__split_deque_set_bottom(&self->deque, (ptrdiff_t)count - 1);
    /* A worker that parked while these tasks were between queues saw none of them. */
    if (count > 1 && pb__parking_is_armed(parking))
        pb__parking_notify_armed(parking);
    return self->deque.slots[count - 1];
}

static size_t take_from_worker(pb__adaptive_worker *self, unsigned index, pb__task *tasks,
                               size_t most)
{
    pb__adaptive_worker *victim = &self->pool->workers[index];
    size_t count = take_share(self, &victim->overflow, tasks, most);
    /* In a tree the few oldest tasks hold nearly all the work, so a thief that took them all would
     * leave the owner with none. But if the last steal brought too little, the deque is flat. */
    size_t shares = self->rest_ns > 0 ? 1 : 16;
    return count > 0 ? count : pb__split_deque_steal(&victim->deque, tasks, most, shares);
}

static pb__task steal_batch(void *thief, unsigned victim)
{
    pb__adaptive_worker *self = thief;
    return adopt(self, take_from_worker(self, victim, self->deque.slots, self->pool->batch));
}

static pb__task steal_one(void *thief, unsigned victim)
{
    pb__task task = PB__NO_TASK;
    take_from_worker(thief, victim, &task, 1);
    return task;
}

/* A steal slows its victim, so each that was not worth it doubles the rest before the next. A
 * fork's owner will run it anyway, but a task's may be gone, and then the task waits out the rest.
 */
static void rest_after_steal(pb__adaptive_worker *self)
{
    enum { SHORTEST_NS = 50, LONGEST_AFTER_TASKS_NS = 1000, LONGEST_AFTER_FORK_NS = 16000 };
    size_t longest = self->stole_fork ? LONGEST_AFTER_FORK_NS : LONGEST_AFTER_TASKS_NS;
    int64_t now = pb__now_ns();
    bool paid = now - self->stole_at_ns >= PB__WORTH_STEALING_NS;
    self->rest_ns = paid ? 0 : (int64_t)pb__min(2 * (size_t)self->rest_ns + SHORTEST_NS, longest);
    self->stole_at_ns = 0;
    pb__spin_until(now + self->rest_ns);
}

static pb__task steal(pb__adaptive_worker *self)
{
    if (self->stole_at_ns)
        rest_after_steal(self);
    pb__task task = pb__adaptive_steal_fork(self);
    self->stole_fork = task.fn != NULL;
    if (!task.fn)
        task = pb__scheduler_steal(&self->pool->scheduler, self, self->index, steal_batch);
    if (task.fn)
        self->stole_at_ns = pb__now_ns();
    return task;
}

PB__OUT_OF_LINE static pb__task take_elsewhere(pb__adaptive_worker *self)
{
    pb__adaptive *pool = self->pool;
    size_t count = take_share(self, &self->overflow, self->deque.slots, pool->batch);
    if (count == 0)
        count = take_from_producers(self, self->deque.slots, pool->batch);
    return count > 0 ? adopt(self, count) : steal(self);
}

/* Newest first would starve the other queues, so each of them has a turn in every round of ticks.
 */
PB__OUT_OF_LINE static pb__task take_neglected(pb__adaptive_worker *self)
{
    enum { OUTSIDE, OTHERS, OVERFLOW, OLDEST, TURNS };
    pb__task task = PB__NO_TASK;
    unsigned turn = self->turn;
    self->turn = (turn + 1) % TURNS;
    /* The worker's own newest task keeps at least one turn, even with the smallest batch. */
    self->until_tick = turn == OLDEST ? self->pool->batch + 1 : 1;
    if (turn == OUTSIDE) {
        take_from_producers(self, &task, 1);
    } else if (turn == OTHERS) {
        if (pb__patrol_is_due(&self->fairness))
            task = pb__scheduler_steal(&self->pool->scheduler, self, self->index, steal_one);
    } else if (turn == OVERFLOW) {
        self->rescuing = pb__rescue_is_due(&self->fairness, pb__split_deque_length(&self->deque));
        if (self->rescuing)
            take_share(self, &self->overflow, &task, 1);
    } else if (self->rescuing) {
        task = pb__split_deque_pop_oldest(&self->deque);
    }
    return task;
}

PB__INLINE pb__task next(void *arg)
{
    pb__adaptive_worker *self = arg;
    pb__task task;
    if (PB__UNLIKELY(--self->until_tick == 0) && (task = take_neglected(self)).fn)
        return task;
    task = pb__split_deque_pop(&self->deque);
    return PB__LIKELY(task.fn) ? task : take_elsewhere(self);
}

void pb__adaptive_work(void *pool, unsigned index)
{
    pb__scheduler_work(pool, index, &((pb__adaptive *)pool)->workers[index], next);
}
