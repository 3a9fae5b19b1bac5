/* A cell: one pool, one workload and one worker count, with what was measured there. */
#ifndef HARNESS_MEASURE_CELL_H
#define HARNESS_MEASURE_CELL_H

#include "analyze/stats.h"
#include "measure/choice.h"
#include "measure/machine.h"
#include "measure/sample.h"

typedef struct cell {
    choice *pool, *workload;
    unsigned workers;
    pb_promises promises;
    json_t *tags;   /* for whoever planned it, such as a suite; stored with it; may be NULL */
    unsigned index; /* its place in the whole plan, over all shards */

    cell_status status;
    char *reason;       /* of any status but CELL_OK and CELL_PENDING */
    GPtrArray *samples; /* of sample; empty unless it is CELL_OK, so a failed cell has no score */
    bool observed;      /* its untimed run, which checks the worker limit, is done */
    sample *timeline;   /* from `run --timeline`, with the spans in its events; or NULL */
    const machine *machine; /* where it ran; set by the results that hold it */

    /* Set by results_rank among the cells of one workload and worker count. */
    estimate throughput;  /* tasks a second */
    double ratio_to_best; /* at most 1; NaN unless it is CELL_OK */
    unsigned rank;        /* from 1; 0 unless it is CELL_OK */
    bool tied;            /* cells that cannot be told apart share a rank */
} cell;

/* Options that do not suit that many workers are bad input. A pool that cannot do the workload is
 * no error: its first sample is CELL_UNSUPPORTED, within milliseconds. */
cell *cell_new(const choice *pool, const choice *workload, unsigned workers, GError **error);
/* For a stored cell, whose pool may be gone. */
cell *cell_new_unchecked(const choice *pool, const choice *workload, unsigned workers);
void cell_free(cell *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cell, cell_free)

/* Takes the sample over. The first that is not CELL_OK settles the status, and drops the others. */
void cell_add_sample(cell *self, sample *taken);

/* The same from sample_to_json's form. False if the cell is NULL, or the sample is malformed. */
bool cell_add_stored_sample(cell *self, const json_t *stored);

/* The same for what observe_cell gave. */
void cell_add_observation(cell *self, sample *taken);

/* Makes a CELL_FAILED cell pending again. */
void cell_retry_if_failed(cell *self);

/* Whether it can take more samples: it is CELL_PENDING or CELL_OK. */
bool cell_is_open(const cell *self);

/* "ring/cpu:grain=1us/workers:2" */
char *cell_name(const cell *self);

/* More workers than its machine had usable CPUs. */
bool cell_oversubscribed(const cell *self);

/* Of double: a measure (see sample_value) from each sample that has it. */
GArray *cell_values(const cell *self, const char *name);

/* The median of those, with its interval; all NaN if there are none. A histogram's statistic is
 * taken over all samples together, so that a rare stall counts, and the interval includes it. */
estimate cell_estimate(const cell *self, const char *name);

/* The histogram of that name over all samples, or NULL. Free it with g_free. */
histogram *cell_histogram(const cell *self, const char *name);

char **cell_histogram_names(const cell *self);

/* The workload's metrics, and the statistics of its histograms. */
char **cell_metric_names(const cell *self);

/* The sample of median wall time, for its result and events. NULL if there is none. */
const sample *cell_typical_sample(const cell *self);

#endif
