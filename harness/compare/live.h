/* Runs two pools as randomly ordered pairs of fresh processes. */
#ifndef HARNESS_COMPARE_LIVE_H
#define HARNESS_COMPARE_LIVE_H

#include "compare/comparison.h"
#include "measure/selection.h"

typedef struct live_plan live_plan;

/* Adds a contest for each workload and worker count. Runs nothing. */
live_plan *live_plan_new(comparison *whole, const common_options *options, GError **error);
void live_plan_free(live_plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(live_plan, live_plan_free)

/* Samples until every contest is settled, the budget ends or the user interrupts, and judges. */
void live_run(live_plan *plan);

#endif
