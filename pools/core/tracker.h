/* Follows each task of a pool by wrapping it. This gives task counts, and wait_idle and shutdown to
 * a backend that has none. It costs an allocation a task, so only pools that need one have one. */
#ifndef PB_CORE_TRACKER_H
#define PB_CORE_TRACKER_H

#include "core/pool.h"

pb__tracker *pb__tracker_create(pb_pool *pool);
void pb__tracker_destroy(pb__tracker *tracker);
pb_status pb__tracker_submit(void *tracker, pb_task_fn fn, void *arg);
pb_status pb__tracker_submit_with(pb__tracker *tracker, pb__task task, pb_submit_options options);
void pb__tracker_wait_idle(pb__tracker *tracker);
void pb__tracker_shutdown(pb__tracker *tracker, pb_shutdown_mode mode);
void pb__tracker_counters(pb__tracker *tracker, pb_counters *counters);

#endif
