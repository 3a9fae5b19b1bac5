#ifndef HARNESS_MEASURE_SPREADSHEET_H
#define HARNESS_MEASURE_SPREADSHEET_H

#include "measure/results.h"

/* The text of results.csv: a row a cell. The results must be ranked. */
char *spreadsheet_of(const results *run);

#endif
