/* Compares a results folder with another, or with a pool that is run now on the folder's cells. */
#ifndef HARNESS_COMPARE_STORED_H
#define HARNESS_COMPARE_STORED_H

#include "compare/comparison.h"
#include "measure/selection.h"

typedef struct stored_plan stored_plan;

/* Matches the cells of the sides, within --workloads and --workers. None in common is bad input. */
stored_plan *stored_plan_new(comparison *whole, const common_options *options, GError **error);
void stored_plan_free(stored_plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stored_plan, stored_plan_free)

/* Samples a side that is a pool, and adds a judged contest for each match. */
void stored_run(stored_plan *plan);

#endif
