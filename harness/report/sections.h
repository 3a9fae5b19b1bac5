/* The parts of the page. Each adds its findings and its section. */
#ifndef HARNESS_REPORT_SECTIONS_H
#define HARNESS_REPORT_SECTIONS_H

#include "measure/results.h"
#include "report/page.h"
#include "support/files.h"
#include "support/format.h"

#include <math.h>

/* Runs come oldest first. All but the trend and the table are about the last. `most` limits the
 * workloads that get charts. */
gboolean present_runs(page *out, const GPtrArray *runs, unsigned most, const char *folder,
                      GError **error);

/* Its parts. A survey is from survey_run. */
void present_workloads(page *out, const GPtrArray *survey, unsigned most);
void present_trend(page *out, const GPtrArray *runs, unsigned most);
void present_table(page *out, const GPtrArray *runs);
void present_failures(page *out, const results *run);
/* Also writes each timeline into `folder`/traces. */
gboolean present_timelines(page *out, const GPtrArray *survey, unsigned most, const char *folder,
                           GError **error);

/* From the verify.json of one or more shards, in an array. */
void present_verification(page *out, const json_t *verifications);

/* From compare.json. */
void present_comparison(page *out, const json_t *comparison);

/* From advice.json. */
void present_advice(page *out, const json_t *advice);

/* Stored files may lack any field: NaN stands for a number that is absent. */
static inline double number_member(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

#endif
