/* verify.json and junit.xml. */
#ifndef HARNESS_VERIFY_OUTPUT_H
#define HARNESS_VERIFY_OUTPUT_H

#include "verify/plan.h"

#define VERIFY_FORMAT 1

/* The fields that say how a plan was run, for verify.json and mutate.json. */
json_t *check_plan_to_json(const check_plan *plan);

/* `results` holds a pool_result for each pool. */
gboolean write_results(const char *folder, const check_plan *plan, const GPtrArray *results,
                       exit_status status, GError **error);

#endif
