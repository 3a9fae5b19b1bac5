/* The statistics that stand for a histogram, and its JSON. Free of GLib: the child shares it. */
#ifndef HARNESS_MEASURE_PERCENTILES_H
#define HARNESS_MEASURE_PERCENTILES_H

#include "kit/histogram.h"

#include <jansson.h>
#include <stdbool.h>

enum { STATISTIC_COUNT = 6 };

typedef struct statistic_name {
    char text[96];
} statistic_name;

/* The unit stays last: statistic 2 of latency_ns is latency_p99_ns. */
statistic_name name_statistic(const char *histogram_name, unsigned statistic);
double histogram_statistic(const histogram *values, unsigned statistic);

json_t *histogram_to_json(const histogram *values);

/* False, with `total` spoilt, if `stored` is malformed. A NULL `total` only checks. */
bool histogram_add_json(histogram *total, const json_t *stored);

#endif
