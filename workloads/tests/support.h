#ifndef WORKLOADS_TESTS_SUPPORT_H
#define WORKLOADS_TESTS_SUPPORT_H

#include "workload.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Runs "name:options", which must be valid. The caller frees the answer. */
workload_answer run_text(const char *text, pool_factory factory, workload_observation observation,
                         unsigned iterations);

/* Runs every small instance of the standard workloads twice over, and fails the test on a verdict
 * other than right or unsupported. Returns how many were right. */
unsigned run_all_small(pool_factory factory, workload_observation observation);

/* A built-in design, with its options. */
pool_factory design_named(const char *text, unsigned workers);

#endif
