/* What a plan records in a cell's tags: each place in the suite that asked for the cell. */
#ifndef HARNESS_SUITE_PLACE_H
#define HARNESS_SUITE_PLACE_H

#include "measure/cell.h"

/* All but `series` are as the file writes them, or as the command line does. */
typedef struct place {
    const char *sweep, *pool, *workers;
    const char *series;   /* the pool's name for people */
    const char *workload; /* without the options that vary */
    double step;          /* the value of the first option that varies, or 0 */
    int number;           /* of the places in the order of the file */
} place;

void place_add(cell *planned, const place *where);

/* False past the last. The texts belong to the cell. */
bool place_at(const cell *planned, size_t index, place *where);

#endif
