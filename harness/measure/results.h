/* A run in memory: its plan, and what has been measured of it. */
#ifndef HARNESS_MEASURE_RESULTS_H
#define HARNESS_MEASURE_RESULTS_H

#include "measure/sampler.h"
#include "support/arguments.h"

#define DEFAULT_SAMPLES 9
#define MOST_SAMPLES 10000
#define MOST_CELLS 100000

typedef struct results {
    /* The plan. */
    GPtrArray *cells; /* of cell, in the order of their indices */
    unsigned samples; /* a cell */
    sampling how;
    bool timeline;
    /* --shard deals out whole workloads. Set this where a finding compares one workload with
     * another: the plan then stays on one machine. */
    bool indivisible;
    json_t *suite; /* for harness/suite: its definition and findings; stored as it is; or NULL */

    /* The record. */
    char *command; /* as it was typed */
    char *date;    /* of the start, in ISO 8601 */
    char *folder;  /* that it was loaded from (the first, for merged shards), or NULL */
    char *plan_id; /* equal among the shards of one plan */
    unsigned shard_count;
    GArray *shards;      /* of unsigned: those that are here, from 1 */
    GPtrArray *machines; /* of machine: one for each of those */
} results;

/* An empty plan with the defaults, on this machine, now. */
results *results_new(void);
/* With no record either, for the loader to fill. */
results *results_new_empty(void);
void results_free(results *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(results, results_free)

/* Adds a cell to the plan and returns it, or NULL for bad input. It does not look for repeats. */
cell *results_plan_cell(results *run, const choice *pool, const choice *workload, unsigned workers,
                        GError **error);

/* The cell with that index in the whole plan, or NULL. */
cell *results_find_cell(const results *run, json_int_t index);

/* Closes the plan, and keeps only that shard's cells. */
void results_keep_shard(results *run, shard part);

/* Arrays of arrays of cell, in the plan's order. A contest is one workload and worker count. */
GPtrArray *results_by_workload(const results *run);
GPtrArray *results_contests(const results *run);

/* For g_ptr_array_sort. The second is for ranked cells, and puts those with no score last. */
int cell_compare_indices(const void *a, const void *b);
int cell_compare_fastest_first(const void *a, const void *b);

/* Sets each cell's throughput, rank and ratio. Loaded results are ranked already. */
void results_rank(results *run);

/* Planned samples that are still to be taken, of one cell and of all: 0 once the run is finished.
 */
unsigned results_samples_wanted(const results *run, const cell *planned);
unsigned results_samples_left(const results *run);

/* "2, 4" for the shards that are not here, or NULL if all are. */
char *results_missing_shards(const results *run);

/* A finding; else EXIT_UNCHECKED if a cell failed or is pending, or none is ok; else EXIT_OK. */
exit_status results_exit_status(const results *run);

#endif
