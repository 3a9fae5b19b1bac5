/* Watches which threads run a pool's tasks, through a pool that wraps it. */
#ifndef WORKLOADS_KIT_OBSERVER_H
#define WORKLOADS_KIT_OBSERVER_H

#include "kit/answer.h"

#include <poolbench/backend.h>

typedef struct observer observer;

/* NULL when memory is short. */
observer *observer_new(bool with_timeline);

/* pb_pool_create_from, for a pool that is watched. */
pb_status observer_create_pool(observer *watcher, struct pb_pool **pool, const pb_backend *backend,
                               const char *options, pb_config config);

/* Starts the timeline anew. The pools must be idle. */
void observer_begin_iteration(observer *watcher);

/* Once its pools are destroyed: moves what it saw into the answer, and frees it. */
void observer_finish(observer *watcher, bool limit_promised, workload_answer *answer);

#endif
