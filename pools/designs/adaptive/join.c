/* Fork-join in `adaptive`. See docs/protocols.md, "Lazy forks".
 *
 * A worker offers the second half of a join only if it has a free slot. The outermost joins get the
 * slots, and they hold most of the work; all the others cost one load and two calls. */
#include "core/pool.h"
#include "designs/adaptive/adaptive.h"

#include <sched.h>

enum { SPIN_NS = 100000, GAP_NS = 50 };

/* Lives on the stack of the join that offers it. */
struct pb__fork {
    pb__errand errand; /* so that a cancelling shutdown runs it too */
    pb__task task;
    void **owner_saturated;
    _Atomic(pb__forks *) thief;
    atomic_bool done;
};

PB__THREAD_LOCAL void *pb__forks_saturated;

static bool is_filled(_Atomic(pb__fork *) *slot)
{
    /* Pairs with the store in offer_and_join, as parking and sleep_on_thief require. */
    return atomic_load_explicit(slot, memory_order_seq_cst) != NULL;
}

bool pb__forks_on_offer(pb__forks *forks)
{
    for (unsigned i = 0; i < PB__FORK_SLOTS; i++) {
        if (is_filled(&forks->slots[i]))
            return true;
    }
    return false;
}

static void wake_watchers(pb__forks *forks)
{
    pthread_mutex_lock(&forks->lock);
    pthread_cond_broadcast(&forks->news);
    pthread_mutex_unlock(&forks->lock);
}

/* Relaxed: it is written and followed only under the lock. */
static pb__fork *awaited_by(pb__forks *forks)
{
    return atomic_load_explicit(&forks->awaited, memory_order_relaxed);
}

/* Hold the lock. */
static void set_awaited(pb__forks *own, pb__fork *awaited)
{
    atomic_store_explicit(&own->awaited, awaited, memory_order_relaxed);
}

static void announce_wait(pb__forks *own, pb__fork *awaited)
{
    pb__lock_soon(&own->lock);
    set_awaited(own, awaited);
    pthread_mutex_unlock(&own->lock);
}

static bool is_done(pb__fork *fork)
{
    /* Acquire pairs with the release in run_stolen. */
    return atomic_load_explicit(&fork->done, memory_order_acquire);
}

/* Relaxed: it points at state as old as the pool, and is written under that state's lock. */
static pb__forks *thief_of(pb__fork *fork)
{
    return atomic_load_explicit(&fork->thief, memory_order_relaxed);
}

static void run_stolen(pb__errand *errand, bool discarded)
{
    (void)discarded;
    pb__fork *fork = (pb__fork *)errand;
    pb__forks *own = &((pb__adaptive_worker *)pb__here.worker)->forks;
    pb__lock_soon(&own->lock);
    pb__fork *outer = awaited_by(own);
    set_awaited(own, NULL);
    atomic_store_explicit(&fork->thief, own, memory_order_relaxed);
    pthread_mutex_unlock(&own->lock);

    fork->task.fn(fork->task.arg);

    pb__lock_soon(&own->lock);
    set_awaited(own, outer);
    /* Release pairs with is_done. The fork is gone after this. */
    atomic_store_explicit(&fork->done, true, memory_order_release);
    pthread_cond_broadcast(&own->news);
    pthread_mutex_unlock(&own->lock);
}

static pb__task claim_oldest(pb__forks *victim)
{
    /* Relaxed: a hint. The slot that the owner would fill next holds its oldest offer. */
    unsigned oldest = atomic_load_explicit(&victim->depth, memory_order_relaxed);
    for (unsigned i = 0; i < PB__FORK_SLOTS; i++) {
        _Atomic(pb__fork *) *slot = &victim->slots[(oldest + i) % PB__FORK_SLOTS];
        /* Acquire pairs with the store in offer_and_join: the fork is filled in. */
        pb__fork *fork =
            is_filled(slot) ? atomic_exchange_explicit(slot, NULL, memory_order_acquire) : NULL;
        if (fork) {
            pb__set_saturated(fork->owner_saturated, NULL);
            return (pb__task){pb__run_errand, fork};
        }
    }
    return PB__NO_TASK;
}

static pb__task steal_fork_from(void *thief, unsigned victim)
{
    return claim_oldest(&((pb__adaptive_worker *)thief)->pool->workers[victim].forks);
}

pb__task pb__adaptive_steal_fork(pb__adaptive_worker *thief)
{
    return pb__scheduler_steal(&thief->pool->scheduler, thief, thief->index, steal_fork_from);
}

/* Takes an offer from the thief of `fork`, or from the thief that it waits for, and so on. A worker
 * steals only when it has nothing on offer, so until `fork` is done all of these descend from it.
 */
static pb__task steal_descendant(pb__fork *fork)
{
    pb__forks *thief = thief_of(fork);
    if (!thief || !(pb__forks_on_offer(thief) || awaited_by(thief)) ||
        pthread_mutex_trylock(&thief->lock) != 0)
        return PB__NO_TASK;
    pb__task task = PB__NO_TASK;
    /* Seen under the lock, the thief's older offers and waits are gone. */
    if (thief_of(fork) && !is_done(fork) && !(task = claim_oldest(thief)).fn && awaited_by(thief))
        task = steal_descendant(awaited_by(thief));
    pthread_mutex_unlock(&thief->lock);
    return task;
}

static void sleep_on_thief(pb__fork *fork, bool helps)
{
    pb__forks *thief = thief_of(fork);
    if (!thief) {
        sched_yield();
        return;
    }
    pthread_mutex_lock(&thief->lock);
    /* Pairs with the load in offer_and_join: the thief sees this watcher, or it sees the offer. */
    atomic_fetch_add_explicit(&thief->watchers, helps, memory_order_seq_cst);
    while (!is_done(fork) && !(helps && pb__forks_on_offer(thief)))
        pthread_cond_wait(&thief->news, &thief->lock);
    atomic_fetch_sub_explicit(&thief->watchers, helps, memory_order_relaxed);
    pthread_mutex_unlock(&thief->lock);
}

/* Helps only with parts of the awaited fork. Anything else might block on what comes after this
 * join, and could nest on the stack without bound. */
PB__OUT_OF_LINE static void help_until_done(pb__adaptive_worker *self, pb__fork *fork)
{
    pb__scheduler *scheduler = &self->pool->scheduler;
    for (int64_t end = pb__now_ns() + PB__WORTH_STEALING_NS; pb__now_ns() < end; pb__pause()) {
        if (is_done(fork))
            return;
    }
    announce_wait(&self->forks, fork);
    for (int64_t idle_since = pb__now_ns(); !is_done(fork);) {
        bool helps = !pb__forks_on_offer(&self->forks);
        pb__task part = helps ? steal_descendant(fork) : PB__NO_TASK;
        if (part.fn) {
            pb__scheduler_count_steal(scheduler);
            part.fn(part.arg);
            idle_since = pb__now_ns();
        } else if (pb__spin_until(pb__now_ns() + GAP_NS) - idle_since > SPIN_NS ||
                   pb__parking_is_crowded(&scheduler->parking)) {
            sleep_on_thief(fork, helps);
        }
    }
    announce_wait(&self->forks, NULL);
}

static void offer_and_join(pb__adaptive_worker *self, unsigned depth, pb__task left, pb__task right)
{
    pb__forks *forks = &self->forks;
    _Atomic(pb__fork *) *slot = &forks->slots[depth % PB__FORK_SLOTS];
    pb__fork fork = {{run_stolen}, right, &pb__forks_saturated};
    atomic_store_explicit(&forks->depth, depth + 1, memory_order_relaxed);
    /* Pairs with is_filled, and with the exchange in claim_oldest. */
    atomic_store_explicit(slot, &fork, memory_order_seq_cst);
    pb__parking_notify(&self->pool->scheduler.parking);
    /* Pairs with the count in sleep_on_thief. */
    if (atomic_load_explicit(&forks->watchers, memory_order_seq_cst) > 0)
        wake_watchers(forks);

    left.fn(left.arg);

    /* Deeper joins have ended, so the slot holds this fork or nothing. Relaxed: a kept fork
     * is this thread's own, and `done` orders a stolen one. */
    bool kept = atomic_exchange_explicit(slot, NULL, memory_order_relaxed) != NULL;
    atomic_store_explicit(&forks->depth, depth, memory_order_relaxed);
    /* While an older offer stands, thieves would take that first, and clear the hint themselves. */
    if (!pb__forks_on_offer(forks))
        pb__set_saturated(&pb__forks_saturated, NULL);
    if (kept)
        right.fn(right.arg);
    else
        help_until_done(self, &fork);
}

/* Sets the hint if not. */
static bool may_offer(pb__adaptive_worker *self, unsigned depth)
{
    _Atomic(pb__fork *) *slot = &self->forks.slots[depth % PB__FORK_SLOTS];
    bool is_alone = pb__scheduler_workers(&self->pool->scheduler) == 1;
    if (!is_alone && !is_filled(slot))
        return true;
    pb__set_saturated(&pb__forks_saturated, self->pool);
    if (is_alone || is_filled(slot))
        return false;
    /* Thieves came in between, and may have left no offer whose claim would clear the hint. */
    pb__set_saturated(&pb__forks_saturated, NULL);
    return true;
}

static void join_inside(void *arg)
{
    const pb__halves *halves = arg;
    if (pb__here.pool == halves->pool) { /* false if the pool has stopped, and was not entered */
        pb__adaptive_worker *self = pb__here.worker;
        unsigned depth = atomic_load_explicit(&self->forks.depth, memory_order_relaxed);
        if (may_offer(self, depth)) {
            offer_and_join(self, depth, halves->left, halves->right);
            return;
        }
    }
    halves->left.fn(halves->left.arg);
    halves->right.fn(halves->right.arg);
}

PB__OUT_OF_LINE static void join_slowly(void *pool, pb_task_fn left, void *left_arg,
                                        pb_task_fn right, void *right_arg)
{
    pb__halves halves = {pool, {left, left_arg}, {right, right_arg}};
    if (pb__here.pool == pool)
        join_inside(&halves);
    else
        pb__adaptive_enter(pool, join_inside, &halves);
}

void pb__adaptive_join(void *pool, pb_task_fn left, void *left_arg, pb_task_fn right,
                       void *right_arg)
{
    if (PB__UNLIKELY(__atomic_load_n(&pb__forks_saturated, __ATOMIC_RELAXED) != pool)) {
        join_slowly(pool, left, left_arg, right, right_arg);
        return;
    }
    left(left_arg);
    right(right_arg);
}
