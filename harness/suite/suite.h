/* A suite: a question, the cells that answer it, and the charts and findings to make of them. The
 * manual is docs/suites.md. */
#ifndef HARNESS_SUITE_SUITE_H
#define HARNESS_SUITE_SUITE_H

#include "measure/results.h"
#include "measure/selection.h"

/* Fills the empty `run` from a suite of ours or a file, as the `lists` narrow or override it. The
 * pool of `own_plugin`, which may be NULL, joins every sweep. */
gboolean suite_plan(const char *name_or_file, const common_options *lists, const char *own_plugin,
                    results *run, GError **error);

typedef enum suite_verdict {
    SUITE_MEASURED, /* there was no claim to judge */
    SUITE_HOLDS,
    SUITE_UNTOLD, /* the cells did not run, or their intervals allow both answers */
    SUITE_FAILS
} suite_verdict;

/* "Measured", "Holds", "Cannot be told" or "Does not hold here". */
const char *suite_verdict_text(suite_verdict verdict);

typedef struct suite_finding {
    suite_verdict verdict;
    char *claim;     /* in the suite's own words */
    char **evidence; /* what this run measured: at least one sentence */
} suite_finding;

typedef struct suite_outcome {
    char *name, *question;
    GPtrArray *findings; /* of suite_finding */
    GPtrArray *charts;   /* of chart */
} suite_outcome;

/* Computes them from the cells and the definition that is stored in `run->suite`, which must not be
 * NULL. It needs no file and no pool. A damaged definition is bad input. */
suite_outcome *suite_assess(const results *run, GError **error);
void suite_outcome_free(suite_outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(suite_outcome, suite_outcome_free)

/* Puts the findings into `run->suite`, to be saved. Both do nothing for a run without a suite. */
void suite_conclude(results *run);
void suite_print(const results *run);

/* Prints the name and the question of each suite of ours. */
void suite_list(void);

#endif
