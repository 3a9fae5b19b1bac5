/* A run's cells, arranged for the page. */
#ifndef HARNESS_REPORT_SURVEY_H
#define HARNESS_REPORT_SURVEY_H

#include "measure/results.h"
#include "report/chart.h"

/* The cells of one workload and worker count: the fastest first, and those with no score last. */
typedef struct contest {
    const choice *workload;
    unsigned workers;
    bool oversubscribed;
    GPtrArray *cells;
    guint scored;       /* how many are CELL_OK */
    GPtrArray *planned; /* the same cells in the order of the plan */
} contest;

typedef struct workload_contests {
    const choice *workload;
    GPtrArray *contests; /* the fewest workers first */
    /* The one that stands for the workload: the most workers that the machine had CPUs for. */
    const contest *featured;
} workload_contests;

/* An array of workload_contests, in the order of the plan. */
GPtrArray *survey_run(const results *run);

/* Its pool runs every task in the caller. It pays for no hand-over, so to call it the winner would
 * answer nobody's question. */
bool cell_is_baseline(const cell *scored);

/* The fastest that is not a baseline, if there is one. NULL if none has a score. */
const cell *contest_leader(const contest *among);

/* With very few samples a side, not even the cleanest split would count as a difference. */
bool enough_samples(guint left, guint right);

/* It shares its rank, and not merely for want of samples. */
bool cell_ties(const cell *ranked);

/* Equal for equal settings, however they were written. */
char *choice_key(const choice *chosen);

/* "2 workers", "8 workers (oversubscribed)" */
char *workers_text(const contest *among);

/* The cell's `measure`, or its status where it has no score. */
chart_point cell_point(const cell *measured, const char *measure);

#endif
