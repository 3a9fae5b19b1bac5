/* Submitting where every task must run. A refusal is no fault: it is made good, and counted in the
 * answer's `rejected`. Open-loop workloads call pb_submit instead, and count for themselves. */
#ifndef WORKLOADS_KIT_SUBMIT_H
#define WORKLOADS_KIT_SUBMIT_H

#include <poolbench/pool.h>

/* Whether a sound pool that is not shut down may refuse a task with this status. */
bool submit_is_shortage(pb_status status);

__attribute__((cold)) void submit_retry(pb_pool *pool, pb_task_fn fn, void *arg, pb_status refusal);
__attribute__((cold)) void submit_run_here(pb_task_fn fn, void *arg, pb_status refusal);

/* From outside the pool: tries until the task is taken. */
static inline void submit_outside(pb_pool *pool, pb_task_fn fn, void *arg)
{
    pb_status status = pb_submit(pool, fn, arg);
    if (status != PB_OK)
        submit_retry(pool, fn, arg, status);
}

/* From a task or a root, where waiting for room could deadlock: runs a refused child itself. */
static inline void submit_child(pb_pool *pool, pb_task_fn fn, void *arg)
{
    pb_status status = pb_submit(pool, fn, arg);
    if (status != PB_OK)
        submit_run_here(fn, arg, status);
}

typedef struct submit_refusals {
    uint64_t count;  /* tasks that were refused at least once */
    pb_status fault; /* a status that a live pool should never give, or PB_OK */
} submit_refusals;

/* What happened since the last call. */
submit_refusals submit_take_refusals(void);

#endif
