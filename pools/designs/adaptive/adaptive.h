/* Idea: make the common case pay for nothing shared, and let the rare case pay for both. A worker
 * pushes and pops its own deque with plain loads and stores; an outside thread writes to a lane of
 * its own; a join offers its second half only while few are on offer. A thread that needs work asks
 * for it, and forces the matter with a heavy fence if no answer comes.
 * Cost: no fence, read-modify-write or allocation a task.
 * Weakness: taking work from a blocked worker costs microseconds, and tasks keep no order.
 *
 * docs/protocols.md has each protocol. This header is the state that the design's files share. */
#ifndef PB_DESIGNS_ADAPTIVE_H
#define PB_DESIGNS_ADAPTIVE_H

#include "core/fairness.h"
#include "core/scheduler.h"
#include "queues/lane.h"
#include "queues/split_deque.h"

typedef struct pb__adaptive pb__adaptive;
typedef struct pb__fork pb__fork;

enum { PB__FORK_SLOTS = 4, PB__MOST_PRODUCERS = 128 };
/* Moving work between near cores costs about this much, so less is better left alone. */
enum { PB__WORTH_STEALING_NS = 400 };

/* The second halves of joins that one worker has on offer. */
typedef struct pb__forks {
    alignas(PB__LINE) _Atomic(pb__fork *) slots[PB__FORK_SLOTS]; /* filled by the owner */
    atomic_uint depth;    /* joins in progress that made an offer; written by the owner */
    atomic_uint watchers; /* joiners that sleep until this worker ends a fork, or offers one */
    /* While it is held, no fork that this worker has stolen ends, and `awaited` stays. */
    alignas(PB__LINE) pthread_mutex_t lock;
    _Atomic(pb__fork *) awaited; /* what its innermost stolen fork is waiting for, or NULL */
    pthread_cond_t news;
} pb__forks;

typedef struct pb__adaptive_worker {
    pb__split_deque deque;
    pb__lane overflow; /* for what the deque has no room for */
    pb__forks forks;
    /* The rest is the owner's alone. */
    alignas(PB__LINE) unsigned until_tick;
    unsigned turn, index, next_producer;
    pb__fairness fairness;
    bool rescuing, stole_fork;
    int64_t stole_at_ns, rest_ns; /* the first is 0 once that steal has been judged */
    pb__adaptive *pool;
} pb__adaptive_worker;

typedef struct pb__producer {
    pb__lane lane;
    pthread_t thread;
} pb__producer;

/* The lanes of outside threads. The last is shared, under `lock`, by all that come too late. */
typedef struct pb__producers {
    atomic_uint count; /* written under `lock` */
    pb__producer *at[PB__MOST_PRODUCERS];
    pthread_mutex_t lock;
} pb__producers;

struct pb__adaptive {
    pb__scheduler scheduler;
    uint64_t identity; /* unlike its address, never reused */
    unsigned batch, most_producers;
    bool lends_seats;
    pb__producers producers;
    alignas(PB__LINE) pb__chunk_store chunks;
    pb__adaptive_worker workers[];
};

/* submit.c */
pb_status pb__adaptive_submit(void *pool, pb_task_fn fn, void *arg);

static inline unsigned pb__producer_count(pb__adaptive *pool)
{
    /* Pairs with the store in add_producer, and is seq_cst for parking. */
    return atomic_load_explicit(&pool->producers.count, memory_order_seq_cst);
}

/* worker.c */
bool pb__adaptive_has_work(void *pool);
void pb__adaptive_work(void *pool, unsigned index);

/* enter.c */
void pb__adaptive_enter(void *pool, pb_task_fn root, void *arg);

/* join.c */
void pb__adaptive_join(void *pool, pb_task_fn left, void *left_arg, pb_task_fn right,
                       void *right_arg);
bool pb__forks_on_offer(pb__forks *forks);
pb__task pb__adaptive_steal_fork(pb__adaptive_worker *thief);

/* Relaxed, pairing with nothing: a stale hint only makes joins serial, or makes one look again. */
static inline void pb__set_saturated(void **hint, void *pool)
{
    /* A needless store would take the owner's thread-local line away from it. */
    if (__atomic_load_n(hint, __ATOMIC_RELAXED) != pool)
        __atomic_store_n(hint, pool, __ATOMIC_RELAXED);
}

/* loop.c */
void pb__adaptive_for(void *pool, size_t count, size_t grain, pb_range_fn body, void *arg);

#endif
