/* A run as one JSON document: Google Benchmark's schema, with our plan beside it. */
#ifndef HARNESS_MEASURE_DOCUMENT_H
#define HARNESS_MEASURE_DOCUMENT_H

#include "measure/results.h"

/* Raise it when an older poolbench would misread what this one writes. */
#define RESULTS_FORMAT_VERSION 1

/* The timelines are not in it. */
json_t *document_of(const results *run);

/* Only the median of each cell, as github-action-benchmark wants. */
json_t *document_of_medians(const results *run);

/* The results come back unranked. Failure is bad input. */
results *document_read(const json_t *document, GError **error);

#endif
