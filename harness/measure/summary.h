#ifndef HARNESS_MEASURE_SUMMARY_H
#define HARNESS_MEASURE_SUMMARY_H

#include "measure/results.h"

/* Prints ranked results: a table for each workload, and then why each cell with no score has none.
 */
void summary_print(const results *run);

#endif
