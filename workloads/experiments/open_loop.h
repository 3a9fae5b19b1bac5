/* The open-loop generator: it offers each task at its due time, however far behind the pool is, and
 * never offers one again. Latency counts from the due time, so a stalled submitter hides nothing.
 *
 *     set_up:   fill in an open_loop;  workload_start_pool(run, open_loop_config(run));
 *     prepare:  open_loop_reset
 *     iterate:  open_loop_run
 *     check:    open_loop_check
 *
 * It needs NEEDS_OUTSIDE_SUBMIT. */
#ifndef WORKLOADS_EXPERIMENTS_OPEN_LOOP_H
#define WORKLOADS_EXPERIMENTS_OPEN_LOOP_H

#include "workload.h"

#include <stdatomic.h>

typedef struct open_loop open_loop;

/* Times are in nanoseconds since the iteration began. */
typedef struct open_task {
    int64_t due_ns;
    int priority;

    /* What became of it. The counts are relaxed and pair with nothing: they are read once the pool
     * is idle, and are atomic so that a task that runs twice at once counts twice. */
    _Atomic(unsigned char) runs, drops;
    bool offered, refused;
    int64_t offered_ns, start_ns, end_ns;

    /* Private. */
    open_loop *loop;
    void *payload;
} open_task;

struct open_loop {
    open_task *tasks; /* in order of due time */
    size_t count;
    void (*serve)(open_loop *loop, size_t index); /* the work of a task */
    void *context;
    size_t payload_bytes; /* the memory that a task holds from its offer to its end */

    /* Private. */
    pb_pool *pool;
    int64_t origin_ns;
    _Atomic(uint64_t) ran_in_caller;
    _Atomic(pb_status) fault;
};

/* The configuration for the pool, through which the generator hears of dropped tasks. */
pb_config open_loop_config(const workload_run *run);

void open_loop_reset(open_loop *loop);

/* Offers the tasks from this thread, which sleeps between them, and waits for idle. */
void open_loop_run(open_loop *loop, pb_pool *pool);

int64_t open_loop_now_ns(const open_loop *loop);

/* Finds the answer wrong unless each offered task ran, was refused or was dropped by a pool that
 * may drop, exactly once. The tasks and the result are those that ran. Adds the names below. */
void open_loop_check(const open_loop *loop, workload_run *run);

#define OPEN_LOOP_METRICS "completed", "refused", "dropped", "ran_in_caller"

/* Due to end, due to start, start to end, and due to offer. Where priorities differ, also the
 * latency of the highest and that of the rest. */
#define OPEN_LOOP_HISTOGRAMS                                                                       \
    "latency_ns", "wait_ns", "service_ns", "lateness_ns", "urgent_latency_ns", "other_latency_ns"

#endif
