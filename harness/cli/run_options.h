/* What `poolbench run` was asked, and the plan that follows from it. */
#ifndef HARNESS_CLI_RUN_OPTIONS_H
#define HARNESS_CLI_RUN_OPTIONS_H

#include "measure/results.h"
#include "measure/selection.h"

/* Start from all zeros. */
typedef struct run_options {
    common_options common;
    char *suite, *samples, *sample_time, *watchdog, *limit, *shard, *budget, *resume;
    gboolean timeline;
    double budget_seconds;
} run_options;

gboolean run_options_parse(run_options *options, int argc, char **argv, GError **error);
void run_options_clear(run_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(run_options, run_options_clear)

/* Checks all of the input, and compiles the user's pool. */
results *run_options_plan(const run_options *options, GError **error);

#endif
