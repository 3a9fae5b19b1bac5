/* The common part of workloads that submit numbered tasks and wait until the pool is idle. A task's
 * argument is its number, and it calls tally_task with it. */
#ifndef WORKLOADS_KIT_FEED_H
#define WORKLOADS_KIT_FEED_H

#include "kit/tally.h"
#include "workload.h"

#define FEED_MAX_TASKS 1e10

/* The option that says where the tasks are submitted. */
#define FEED_FROM_OPTION                                                                           \
    {                                                                                              \
        "from", PB_OPTION_CHOICE, 0, 0, "auto",                                                    \
            "who submits: an outside thread, or a root task; auto is outside if the pool allows",  \
            "auto|outside|inside"                                                                  \
    }
typedef enum feed_source { FEED_AUTO, FEED_OUTSIDE, FEED_INSIDE } feed_source;

typedef struct feed_plan {
    pb_task_fn task;
    uint64_t submitted; /* tasks 0 to submitted - 1 */
    uint64_t spawned;   /* by those tasks, and numbered on from there */
    unsigned producers; /* outside threads that share the submitting; 0 is 1 */
    feed_source from;
} feed_plan;

/* The state of such a workload, or the start of it. */
typedef struct feed {
    feed_plan plan;
    tally expected;
    struct producer *helpers; /* the producers beside the caller */
    unsigned helper_count;
} feed;

/* Adds what it takes to submit from there, with that many tasks queued at once. */
void feed_demand(workload_demands *demands, const pb_value *from, double queued);

/* Whether to submit under pb_enter. */
bool feed_is_inside(const workload_run *run, feed_source from);

/* Starts the pool and the producers. */
void feed_set_up(workload_run *run, feed_plan plan);
void feed_iterate(workload_run *run);
void feed_check(workload_run *run);
void feed_tear_down(workload_run *run);

/* The rest of a descriptor. */
#define FEED_STEPS                                                                                 \
    .state_size = sizeof(feed), .iterate = feed_iterate, .check = feed_check,                      \
    .tear_down = feed_tear_down

#endif
