/* What a chart or a finding reads from a cell: a product of named numbers. A name is an option of
 * the workload, "workers", "cores" (the workers that had a CPU), or a measure of sample_value. */
#ifndef HARNESS_SUITE_METRIC_H
#define HARNESS_SUITE_METRIC_H

#include "measure/cell.h"
#include "report/chart.h"
#include "support/format.h"

typedef struct metric {
    char *label;
    chart_unit unit;
    double factor;
    char **times, **over; /* names */
    bool of_peak;         /* `factor` is to be set so that its highest value in the run is 1 */
} metric;

/* The names that the workloads offer, each with its unit: a table for metric_parse. */
GHashTable *metric_names_new(void);
gboolean metric_names_add(GHashTable *names, const char *workload_item, GError **error);

/* "latency_p99_ns" or "wall_ns * cores / tasks". A NULL `label` is made from the formula. The unit
 * is that of the first name. */
metric *metric_parse(const char *label, const char *formula, GHashTable *names, GError **error);
void metric_free(metric *self);

/* Whether it is just that name. */
bool metric_is(const metric *self, const char *name);

/* Of an option, "workers" or "cores". NaN for any other name. */
double planned_value(const cell *measured, const char *name);

/* Whether the plan fixes it, so that it has no error. */
bool metric_is_planned(const metric *self, const cell *measured);

/* Not finite if the sample lacks a name. */
double metric_value(const metric *self, const cell *measured, const sample *taken);

/* Of double: its value in each sample that has it. */
GArray *metric_values(const metric *self, const cell *measured);
estimate metric_estimate(const metric *self, const cell *measured);

estimate estimate_times(estimate of, double factor);

/* Reads "2ms" for a time, "80%" or "0.8" for a share, and else a number such as "8k". */
gboolean unit_parse(chart_unit unit, const char *text, double *value, GError **error);
short_text unit_format(chart_unit unit, double value);

#endif
