/* Follows each task of a pool by wrapping it. This gives task counts, and wait_idle and shutdown to
 * a backend that has none. It costs an allocation a task, so only pools that need one have one. */
#ifndef PB_CORE_TRACKER_H
#define PB_CORE_TRACKER_H

#include "core/pool.h"

pb__tracker *pb__tracker_create(pb_pool *pool);
void pb__tracker_destroy(pb__tracker *tracker);
pb_status pb__tracker_submit(pb__tracker *tracker, pb__task task, pb_submit_options options);
bool pb__tracker_is_inside(const pb__tracker *tracker);
void pb__tracker_wait_idle(pb__tracker *tracker);
void pb__tracker_cancel(pb__tracker *tracker);
void pb__tracker_count_submission(pb__tracker *tracker, pb_status status);
void pb__tracker_counters(pb__tracker *tracker, pb_counters *counters);

#endif
