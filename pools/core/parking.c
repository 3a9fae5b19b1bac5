#include "core/parking.h"

#include <sched.h>

enum {
    SHORTEST_GAP_NS = 32,
    LONGEST_GAP_NS = 16000,
    SHORTEST_SPIN_NS = 2000,
    /* About twice what a sleep and a wake-up cost. */
    LONGEST_SPIN_NS = 64000,
    LONGEST_UNYIELDING_NS = 8000,
    SURPLUS_YIELDS = 4,
};

bool pb__parking_init(pb__parking *parking, void *pool, bool (*has_work)(void *), unsigned workers)
{
    *parking = (pb__parking){pool, has_work, .cpus = pb_usable_cpus(), .armed = true};
    pthread_mutex_init(&parking->lock, NULL);
    pthread_mutex_init(&parking->arming, NULL);
    parking->beds = calloc(workers, sizeof *parking->beds);
    parking->parked = malloc(workers * sizeof *parking->parked);
    if (!parking->beds || !parking->parked)
        return false;
    for (unsigned i = 0; i < workers; i++) {
        sem_init(&parking->beds[i].wake, 0, 0);
        parking->beds[i].cpu = -1;
        parking->parked[i] = workers - 1 - i;
    }
    parking->workers = parking->parked_count = workers;
    atomic_init(&parking->state, workers * PB__PARKED);
    return true;
}

void pb__parking_close(pb__parking *parking)
{
    /* Relaxed: the posts publish it. */
    atomic_store_explicit(&parking->closed, true, memory_order_relaxed);
    for (unsigned i = 0; i < parking->workers; i++)
        sem_post(&parking->beds[i].wake);
}

void pb__parking_destroy(pb__parking *parking)
{
    for (unsigned i = 0; i < parking->workers; i++)
        sem_destroy(&parking->beds[i].wake);
    free(parking->beds);
    free(parking->parked);
    pthread_mutex_destroy(&parking->arming);
    pthread_mutex_destroy(&parking->lock);
}

static bool is_closed(pb__parking *parking)
{
    return atomic_load_explicit(&parking->closed, memory_order_relaxed);
}

/* Relaxed: for choices that the protocol survives either way, or that a lock orders. */
static unsigned peek_state(pb__parking *parking)
{
    return atomic_load_explicit(&parking->state, memory_order_relaxed);
}

/* Returns the new state. Pairs with the load in pb__parking_notify: of a producer and a worker that
 * leaves the pool unattended, at least one sees what the other did. */
static unsigned change_state(pb__parking *parking, int change)
{
    return atomic_fetch_add_explicit(&parking->state, (unsigned)change, memory_order_seq_cst) +
           (unsigned)change;
}

static unsigned awake_workers(pb__parking *parking)
{
    return parking->workers - peek_state(parking) / PB__PARKED;
}

bool pb__parking_is_crowded(pb__parking *parking) { return awake_workers(parking) > parking->cpus; }

static bool may_yield(pb__parking *parking, int64_t now)
{
    return now >= atomic_load_explicit(&parking->no_yield_until_ns, memory_order_relaxed);
}

bool pb__parking_yield(pb__parking *parking)
{
    enum { SHORTEST_SLICE_NS = 500000, LONGEST_SLICE_NS = 10000000, SLICES_WITHOUT_YIELDS = 32 };
    int64_t start = pb__now_ns();
    if (!may_yield(parking, start))
        return false;
    int64_t used = pb__clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    sched_yield();
    int64_t away = pb__now_ns() - start;
    if (away < SHORTEST_SLICE_NS || pb__clock_ns(CLOCK_PROCESS_CPUTIME_ID) - used > away / 4)
        return true;
    /* A longer absence is a stop, as in a debugger. */
    int64_t slice = (int64_t)pb__min((size_t)away, LONGEST_SLICE_NS);
    atomic_store_explicit(&parking->no_yield_until_ns, start + away + SLICES_WITHOUT_YIELDS * slice,
                          memory_order_relaxed);
    return true;
}

/* The kernel tends to wake a thread where it last ran. So of the two warmest workers, one that ran
 * on the waker's own CPU is left to be the spare. Hold the lock. */
static pb__bed *choose_bed(pb__parking *parking)
{
    unsigned *next = &parking->parked[--parking->parked_count], chosen = *next;
    if (parking->parked_count > 0 && parking->beds[chosen].cpu == sched_getcpu()) {
        chosen = next[-1];
        next[-1] = *next;
    }
    return &parking->beds[chosen];
}

static void rouse(pb__parking *parking, bool is_spare)
{
    pb__bed *bed = NULL;
    pb__lock_soon(&parking->lock);
    if (is_spare ? parking->parked_count > 0 : pb__unattended(peek_state(parking))) {
        change_state(parking, PB__SEARCHER - PB__PARKED);
        bed = is_spare ? &parking->beds[parking->parked[--parking->parked_count]]
                       : choose_bed(parking);
        bed->is_spare = is_spare;
    }
    pthread_mutex_unlock(&parking->lock);
    if (bed)
        sem_post(&bed->wake);
}

void pb__parking_wake_one(pb__parking *parking) { rouse(parking, false); }

void pb__parking_wake_spare(pb__parking *parking)
{
    if (parking->cpus > 1)
        rouse(parking, true);
}

/* Makes producers fence from now on, and makes visible what they have published without one. */
static void arm(pb__parking *parking)
{
    pthread_mutex_lock(&parking->arming);
    if (!atomic_load_explicit(&parking->armed, memory_order_relaxed)) {
        atomic_store_explicit(&parking->armed, true, memory_order_relaxed);
        parking->stays_armed = !pb__heavy_fence(); /* pairs with pb__parking_is_armed */
    }
    pthread_mutex_unlock(&parking->arming);
}

/* Safe while the pool is attended, because whoever ends that calls arm() afterwards. */
static void disarm(pb__parking *parking)
{
    if (pthread_mutex_trylock(&parking->arming) != 0)
        return;
    if (!parking->stays_armed && !pb__unattended(peek_state(parking)))
        atomic_store_explicit(&parking->armed, false, memory_order_relaxed);
    pthread_mutex_unlock(&parking->arming);
}

void pb__parking_notify_armed(pb__parking *parking)
{
    static PB__THREAD_LOCAL unsigned needless_fences;
    /* Orders the producer's release store as if it were seq_cst; pairs with change_state. */
    atomic_thread_fence(memory_order_seq_cst);
    needless_fences = pb__parking_notify(parking) ? 0 : needless_fences + 1;
    if (parking->patience && needless_fences >= parking->patience) {
        needless_fences = 0;
        disarm(parking);
    }
}

/* The duty of whoever has just brought about `state`. */
static void leave_attended(pb__parking *parking, unsigned state)
{
    if (!pb__unattended(state))
        return;
    bool has_work = parking->has_work(parking->pool);
    if (!has_work && parking->patience) {
        arm(parking);
        has_work = parking->has_work(parking->pool);
    }
    if (has_work)
        pb__parking_wake_one(parking);
}

void pb__parking_found(pb__parking *parking, pb__search *search)
{
    search->active = false;
    leave_attended(parking, change_state(parking, -PB__SEARCHER));
}

static void park(pb__parking *parking, unsigned worker, int change, bool sleeps)
{
    pb__lock_soon(&parking->lock);
    parking->parked[parking->parked_count++] = worker;
    if (sleeps) {
        parking->parks++;
        parking->beds[worker].cpu = sched_getcpu();
    }
    unsigned state = change_state(parking, change);
    pthread_mutex_unlock(&parking->lock);
    leave_attended(parking, state);
}

void pb__parking_want_place(pb__parking *parking)
{
    atomic_store_explicit(&parking->place_wanted, true, memory_order_relaxed);
}

static bool gives_up_place(pb__parking *parking)
{
    return atomic_load_explicit(&parking->place_wanted, memory_order_relaxed) &&
           atomic_exchange_explicit(&parking->place_wanted, false, memory_order_relaxed);
}

bool pb__parking_borrow(pb__parking *parking, unsigned *worker)
{
    pb__lock_soon(&parking->lock);
    bool any = parking->parked_count > 0;
    if (any) {
        change_state(parking, -PB__PARKED);
        *worker = parking->parked[--parking->parked_count];
    }
    pthread_mutex_unlock(&parking->lock);
    return any;
}

void pb__parking_give_back(pb__parking *parking, unsigned worker)
{
    park(parking, worker, PB__PARKED, false);
}

static bool rise(pb__parking *parking, pb__search *search)
{
    if (is_closed(parking))
        return false;
    search->gap_ns = SHORTEST_GAP_NS;
    search->active = true;
    /* A spare may have pushed its waker off a CPU that the waker still needs. */
    if (parking->beds[search->worker].is_spare && may_yield(parking, pb__now_ns()))
        sched_yield();
    /* A worker beyond the CPUs helps only if others are blocked, and then a yield returns at once.
     * Until it goes on it is the searcher, so no more are woken. */
    for (int turn = 0;
         turn < SURPLUS_YIELDS && pb__parking_is_crowded(parking) && !is_closed(parking); turn++)
        sched_yield();
    return !is_closed(parking);
}

static bool sleep_in_bed(pb__parking *parking, pb__search *search)
{
    int64_t start = pb__now_ns();
    pb__semaphore_wait(&parking->beds[search->worker].wake);
    bool spinning_would_have_paid = pb__now_ns() - start < 4 * LONGEST_SPIN_NS;
    search->spin_ns = spinning_would_have_paid ? LONGEST_SPIN_NS : search->spin_ns / 2;
    return rise(parking, search);
}

bool pb__parking_start(pb__parking *parking, pb__search *search)
{
    /* A pool is mostly made for work that is about to come, so those with a CPU stay up a moment.
     */
    search->spin_ns = LONGEST_SPIN_NS;
    for (int64_t end = pb__now_ns() + LONGEST_SPIN_NS;
         search->worker < parking->cpus && pb__now_ns() < end;) {
        if (sem_trywait(&parking->beds[search->worker].wake) == 0)
            return rise(parking, search);
        if (!pb__parking_yield(parking))
            break;
    }
    return sleep_in_bed(parking, search);
}

/* Looks for work, with gaps, since each look takes cache lines from the threads that have some. */
static bool spin_for_work(pb__parking *parking, pb__search *search)
{
    int64_t start = pb__now_ns(), now = start, end = start + SHORTEST_SPIN_NS + search->spin_ns;
    /* One more than the CPUs is the searcher of a full pool. To park for its sake would give up a
     * CPU that the next wake-up might not find again. */
    while (now < end && awake_workers(parking) <= parking->cpus + 1 && !is_closed(parking)) {
        /* The thread that would bring work may be waiting for this very CPU. */
        if (now - start > SHORTEST_SPIN_NS && !pb__parking_yield(parking) &&
            now - start > LONGEST_UNYIELDING_NS)
            break;
        now = pb__spin_until(now + search->gap_ns);
        if (parking->has_work(parking->pool))
            return true;
    }
    return false;
}

bool pb__parking_await_work(pb__parking *parking, pb__search *search)
{
    if (search->active) {
        /* Work was in sight and got away. Its holder may be waiting for this CPU. */
        if (search->gap_ns < LONGEST_GAP_NS && !pb__parking_is_crowded(parking))
            search->gap_ns *= 2;
        else
            sched_yield();
    } else if (peek_state(parking) % PB__PARKED < pb__max(2, (parking->workers + 1) / 2)) {
        /* More than half of the workers would get in each other's way. But a lone searcher has to
         * wake its successor for every burst. */
        change_state(parking, PB__SEARCHER);
        search->active = true;
        search->gap_ns = SHORTEST_GAP_NS;
    }
    if (!gives_up_place(parking) && search->active && spin_for_work(parking, search))
        return true;
    park(parking, search->worker, PB__PARKED - (search->active ? PB__SEARCHER : 0), true);
    return sleep_in_bed(parking, search);
}
