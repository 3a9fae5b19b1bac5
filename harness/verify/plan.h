/* The options that `verify` and `mutate` share, and the pools and builds that they come to. */
#ifndef HARNESS_VERIFY_PLAN_H
#define HARNESS_VERIFY_PLAN_H

#include "measure/selection.h"
#include "support/arguments.h"
#include "verify/checker.h"

/* As typed. Start from all zeros. */
typedef struct check_options {
    common_options common;
    char *engines, *budget, *schedules, *seed, *jobs, *scenarios, *shard;
    gboolean no_waivers, sequential;
} check_options;

/* Parses these and the command's `own` entries. */
gboolean check_options_parse(check_options *options, GOptionContext *context,
                             const GOptionEntry *own, int *argc, char ***argv, GError **error);
void check_options_clear(check_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(check_options, check_options_clear)

typedef struct check_plan {
    check_settings settings; /* `seconds` is 0 unless --budget was given */
    shard part;
    source_pool *source;
    GPtrArray *targets; /* built and described */
    GPtrArray *builds;  /* which the targets share */
    char *scenarios;
} check_plan;

/* Checks the options, and builds what they need. */
check_plan *check_plan_new(const check_options *options, GError **error);
void check_plan_free(check_plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(check_plan, check_plan_free)

#endif
