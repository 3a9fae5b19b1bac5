#include "kit/submit.h"

#include "kit/clock.h"

#include <sched.h>
#include <stdatomic.h>

enum { YIELDS_BEFORE_SLEEP = 64, RETRY_SLEEP_NS = 50000 };

/* Relaxed, pairing with nothing: they are read once the pool is idle. */
static _Atomic(uint64_t) refusals;
static atomic_int fault;

bool submit_is_shortage(pb_status status)
{
    return status == PB_REJECTED || status == PB_TIMED_OUT || status == PB_NO_MEMORY ||
           status == PB_NO_THREAD;
}

static void note_if_fault(pb_status status)
{
    if (status != PB_OK && !submit_is_shortage(status))
        atomic_store_explicit(&fault, (int)status, memory_order_relaxed);
}

void submit_retry(pb_pool *pool, pb_task_fn fn, void *arg, pb_status refusal)
{
    atomic_fetch_add_explicit(&refusals, 1, memory_order_relaxed);
    for (uint64_t tries = 0; submit_is_shortage(refusal); tries++) {
        if (tries < YIELDS_BEFORE_SLEEP)
            sched_yield();
        else
            clock_sleep(RETRY_SLEEP_NS);
        refusal = pb_submit(pool, fn, arg);
    }
    note_if_fault(refusal);
}

void submit_run_here(pb_task_fn fn, void *arg, pb_status refusal)
{
    atomic_fetch_add_explicit(&refusals, 1, memory_order_relaxed);
    note_if_fault(refusal);
    fn(arg);
}

submit_refusals submit_take_refusals(void)
{
    return (submit_refusals){
        .count = atomic_exchange_explicit(&refusals, 0, memory_order_relaxed),
        .fault = (pb_status)atomic_exchange_explicit(&fault, PB_OK, memory_order_relaxed)};
}
