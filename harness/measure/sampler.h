/* Takes samples of a cell, each in a fresh child under a watchdog. */
#ifndef HARNESS_MEASURE_SAMPLER_H
#define HARNESS_MEASURE_SAMPLER_H

#include "measure/cell.h"

typedef struct sampling {
    /* Untimed iterations come first: at least one, and for about this long. But a first iteration
     * so long that a cold start cannot matter is itself the sample. */
    double warm_up_seconds;
    /* Then timed ones: at least one, and for about this long. 0: the first is the sample. */
    double timed_seconds;
    /* Both are extended by the longest task that the workload declares. */
    double watchdog_seconds; /* no task finishes for this long: CELL_TIMEOUT */
    double limit_seconds;    /* still finishing tasks after this long: CELL_TOO_SLOW */

    /* Shifts the child's heap, so that no cell keeps one lucky layout. 0: at random. */
    unsigned layout_seed;

    /* Optional. Called about ten times a second while the child runs. */
    void (*on_wait)(void *data);
    void *data;
} sampling;

#define DEFAULT_SAMPLING                                                                           \
    ((sampling){.warm_up_seconds = 0.01,                                                           \
                .timed_seconds = 0.04,                                                             \
                .watchdog_seconds = 5,                                                             \
                .limit_seconds = 20})

/* These block, and never return NULL: what went wrong is the sample's status. It is CELL_PENDING if
 * the user interrupted it (support/interrupt.h), and CELL_FAILED where a crash or a hang may be the
 * machine's fault. They leave the cell as it is. */
sample *take_sample(const cell *target, const sampling *how);

/* An untimed run that watches every task. It is CELL_WRONG if the pool breaks a worker limit that
 * it promised, and CELL_FAILED if the machine has too few threads, so take one before giving a cell
 * a score. With `timeline`, its events say which thread ran which task when. It is never
 * CELL_TOO_SLOW merely because watching is slow. */
sample *observe_cell(const cell *target, const sampling *how, bool timeline);

#endif
