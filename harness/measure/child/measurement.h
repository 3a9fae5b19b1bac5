/* Runs a workload on a pool. Each function returns a sample as JSON (see measure/sample.c). */
#ifndef HARNESS_MEASURE_CHILD_MEASUREMENT_H
#define HARNESS_MEASURE_CHILD_MEASUREMENT_H

#include "measure/status.h"
#include "workload.h"

#include <jansson.h>

typedef struct job {
    const workload *kind;
    pb_value values[PB_MAX_OPTIONS];
    pool_factory factory;
} job;

json_t *measure_job(const job *work, double warm_up_seconds, double timed_seconds);
json_t *observe_job(const job *work, bool timeline);
json_t *sample_with_status(cell_status status, const char *reason);

#endif
