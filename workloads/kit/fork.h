/* The common part of fork-join workloads, whose answer is their own check.
 *
 * Each half hands up its sum with `^=` into a field that starts at zero, and no half's sum is zero.
 * So a half that is lost and one that runs twice both leave zero: either makes the total too small,
 * and they cannot cancel. That costs one instruction a half. */
#ifndef WORKLOADS_KIT_FORK_H
#define WORKLOADS_KIT_FORK_H

#include "workload.h"

/* The pool of the open run, here so that no frame need carry it. */
extern pb_pool *fork_pool __attribute__((visibility("hidden")));

/* Starts run->pool and fork_pool, for a root that goes through pb_enter. */
bool fork_start_pool(workload_run *run, size_t stack_size);

/* Sets the answer's tasks, and finds it wrong unless that many were counted. */
void fork_expect_tasks(workload_answer *answer, uint64_t counted, uint64_t expected);

#endif
