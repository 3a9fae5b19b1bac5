/* What checking a pool found and covered. */
#ifndef HARNESS_VERIFY_RESULT_H
#define HARNESS_VERIFY_RESULT_H

#include "support/error.h"
#include "verify/engine.h"
#include "verify/protocol.h"

/* What one thread did, or is stuck in. */
typedef struct story_line {
    char *thread; /* may be empty */
    char *text;
    char **frames;
} story_line;

typedef struct fault {
    finding_kind kind;
    char *scenario, *promise, *schedule, *message;
    unsigned waiver;
    GPtrArray *threads, *steps; /* of story_line */
    GPtrArray *remarks;         /* of strings */
    char *output;               /* the last that the pool wrote to standard error, or NULL */
    char *token, *replay;       /* the latter is a whole command */
} fault;

fault *fault_new(void);
void fault_free(fault *found);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fault, fault_free)

/* Takes `frames`. */
void story_add(GPtrArray *story, const char *thread, const char *text, char **frames);
const char *finding_kind_name(finding_kind kind);
const char *waiver_name(unsigned waiver); /* NULL for none */

typedef struct coverage {
    char *scenario;
    guint64 schedules;
    int bound;     /* every schedule with this many pre-emptions ran; -1 for none */
    char *skipped; /* why, or NULL */
} coverage;

/* One engine on one set of options. */
typedef struct check {
    const engine *engine;
    char *options;
    double seconds;
    GPtrArray *scenarios; /* of coverage */
    GPtrArray *remarks;   /* of strings */
    char *unchecked;      /* why it could not check, or NULL */
    fault *found;
} check;

check *check_new(const engine *chosen, const char *options);
void check_free(check *done);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(check, check_free)
coverage *check_coverage(check *done, const char *scenario_name); /* made on first use */
guint64 check_schedules(const check *done);
exit_status check_status(const check *done);

/* Checking a pool stops at its first finding, so that one fault is reported once. */
typedef struct pool_result {
    char *name, *label;
    GPtrArray *checks;
    char **unreached; /* "call at file:line" */
} pool_result;

void pool_result_free(pool_result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pool_result, pool_result_free)
const check *pool_result_failure(const pool_result *result); /* the check with the finding */
exit_status pool_result_status(const pool_result *result);

/* The scenarios that no check ran, as a coverage each, which `result` still owns. */
GPtrArray *pool_result_skipped(const pool_result *result);

/* A finding outranks "could not check", and that a pass. */
exit_status worse_status(exit_status a, exit_status b);
const char *status_word(exit_status status);

/* "name" or "name:options". */
char *pool_label(const char *name, const char *options);

#endif
