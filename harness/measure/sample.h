/* What one child process measured. */
#ifndef HARNESS_MEASURE_SAMPLE_H
#define HARNESS_MEASURE_SAMPLE_H

#include "kit/histogram.h"
#include "measure/status.h"
#include "support/files.h"

#include <stdint.h>

typedef struct span {
    const char *name; /* interned: it lives for ever */
    unsigned lane;    /* in a timeline, the thread */
    int64_t start_ns, end_ns;
} span;

typedef struct sample {
    cell_status status;
    char *reason; /* NULL if it is CELL_OK; only then does the rest hold */

    uint64_t iterations;
    double wall_ns, cpu_ns;           /* an iteration; the CPU time is the whole process's */
    uint64_t tasks, result, rejected; /* of the last iteration */
    double peak_rss_kib;
    unsigned busy_threads;

    json_t *metrics;    /* the workload's own, name: number; may be NULL */
    json_t *histograms; /* by name; may be NULL. Read them through sample_add_histogram. */
    GArray *events;     /* of span: the workload's own, or the timeline; may be NULL */
    uint64_t events_left_out;
} sample;

/* One that has only a status and its reason. */
sample *sample_new(cell_status status, const char *format, ...) G_GNUC_PRINTF(2, 3);
void sample_free(sample *taken);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sample, sample_free)

/* A measure by name, or NaN if the sample has none:
 *   tasks_per_second, ns_per_task, cpu_ns_per_task, cpu_cores (CPU time over wall time), wall_ns,
 *   cpu_ns, tasks, rejected, peak_rss_kib, busy_threads;
 *   each metric of the workload;
 *   for a histogram such as latency_ns: latency_p50_ns, _p90_, _p99_, _p999_, _max_ and _mean_. */
double sample_value(const sample *taken, const char *name);

/* All such names, for a workload with these metrics and histograms. Either may be NULL. */
char **sample_measure_names(const char *const *metrics, const char *const *histograms);

/* Merges the histogram of that name into `total`. False if the sample has none. */
bool sample_add_histogram(const sample *taken, const char *name, histogram *total);

/* The child's answer, a line of the journal and a row of results.json all have this form. */
json_t *sample_to_json(const sample *taken);
sample *sample_from_json(const json_t *stored); /* NULL if it is malformed */

#endif
