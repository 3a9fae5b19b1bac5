/* How the workers of a lock-free design sleep and wake. See docs/protocols.md, "Parking".
 *
 * A worker is busy, searching or parked. The pool is unattended while some worker is parked and
 * none is searching. Whoever adds work, or makes the pool unattended, then checks for the other,
 * and wakes a worker if there is both. */
#ifndef PB_CORE_PARKING_H
#define PB_CORE_PARKING_H

#include "core/heavy_fence.h"

typedef struct pb__bed {
    sem_t wake;
    int cpu;       /* where its worker went to sleep; under the lock */
    bool is_spare; /* written before the post */
} pb__bed;

typedef struct pb__parking {
    void *pool;
    bool (*has_work)(void *pool); /* it reads what producers publish with seq_cst */
    unsigned workers, cpus;
    pb__bed *beds;
    /* Nonzero if producers may skip their fence: how many needless ones they make first. */
    unsigned patience;
    atomic_bool armed;                  /* producers must fence; written under `arming` */
    atomic_bool closed;                 /* written by destroy */
    _Atomic(int64_t) no_yield_until_ns; /* relaxed, pairing with nothing: a hint */
    atomic_bool place_wanted; /* relaxed, pairing with nothing: a hint to park without spinning */

    alignas(PB__LINE) atomic_uint state; /* searchers, and parked workers times PB__PARKED */

    alignas(PB__LINE) pthread_mutex_t lock; /* guards the next three, and the parked count */
    unsigned *parked;                       /* a stack, so that the warmest worker wakes first */
    unsigned parked_count;
    uint64_t parks;
    pthread_mutex_t arming;
    bool stays_armed; /* under `arming`: the heavy fence has failed */
} pb__parking;

enum { PB__SEARCHER = 1, PB__PARKED = 1 << 16 };

/* A worker's own view of its search. */
typedef struct pb__search {
    unsigned worker;
    bool active;
    int64_t gap_ns;  /* between looks; it grows while they are in vain */
    int64_t spin_ns; /* before parking; it shrinks while sleeps are long */
} pb__search;

/* Every worker starts parked. Destroy it even if this fails. */
bool pb__parking_init(pb__parking *parking, void *pool, bool (*has_work)(void *), unsigned workers);
void pb__parking_close(pb__parking *parking);
void pb__parking_destroy(pb__parking *parking);

/* Both return, with the worker searching, when there may be work; or false once
 * closed. The first is for a new worker, and the second for one that found nothing. */
bool pb__parking_start(pb__parking *parking, pb__search *search);
bool pb__parking_await_work(pb__parking *parking, pb__search *search);

/* A searcher has taken a task. */
void pb__parking_found(pb__parking *parking, pb__search *search);

/* An outside thread takes a parked worker's place, and later gives it back. */
bool pb__parking_borrow(pb__parking *parking, unsigned *worker);
void pb__parking_give_back(pb__parking *parking, unsigned worker);
/* Makes the next idle worker park without spinning, so that there is a place next time. */
void pb__parking_want_place(pb__parking *parking);

static inline bool pb__parking_all_parked(pb__parking *parking)
{
    /* Relaxed: a hint. */
    return atomic_load_explicit(&parking->state, memory_order_relaxed) ==
           parking->workers * PB__PARKED;
}

/* Whether more workers are awake than there are CPUs. */
bool pb__parking_is_crowded(pb__parking *parking);

/* For a thread that spins. False, with no yield, if one has lately lost a whole time slice to
 * another process: sleep soon, since only a sleeper gets its CPU back at once. */
bool pb__parking_yield(pb__parking *parking);

/* The first wakes a worker only if the pool is unattended, and the second in any case. */
void pb__parking_wake_one(pb__parking *parking);
void pb__parking_wake_spare(pb__parking *parking);
void pb__parking_notify_armed(pb__parking *parking);

static inline bool pb__unattended(unsigned state) { return state != 0 && state % PB__PARKED == 0; }

/* Call after publishing work with a seq_cst write. Returns whether a worker had to be woken. */
PB__INLINE bool pb__parking_notify(pb__parking *parking)
{
    /* Pairs with the seq_cst changes of `state`, each of which is followed by has_work. */
    bool unattended = pb__unattended(atomic_load_explicit(&parking->state, memory_order_seq_cst));
    if (PB__UNLIKELY(unattended))
        pb__parking_wake_one(parking);
    return unattended;
}

/* Call after publishing work with a release store. If it is true, call pb__parking_notify_armed. */
PB__INLINE bool pb__parking_is_armed(pb__parking *parking)
{
    pb__light_fence(); /* pairs with the heavy fence in arm() */
    return PB__UNLIKELY(atomic_load_explicit(&parking->armed, memory_order_relaxed));
}

#endif
