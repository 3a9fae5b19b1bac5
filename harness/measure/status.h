/* How a sample or a cell ended. Free of GLib: the child shares it. */
#ifndef HARNESS_MEASURE_STATUS_H
#define HARNESS_MEASURE_STATUS_H

#include <stdbool.h>

typedef enum cell_status {
    CELL_PENDING,     /* no sample yet: only in a run that was cut short */
    CELL_OK,          /* it ran, and was right */
    CELL_WRONG,       /* a wrong answer, or a broken worker limit */
    CELL_CRASHED,     /* the child died */
    CELL_TIMEOUT,     /* no task finished for the watchdog's period */
    CELL_TOO_SLOW,    /* still finishing tasks at the limit */
    CELL_UNSUPPORTED, /* the pool never claimed to do this */
    CELL_FAILED       /* could not be run: no process, pool, thread or memory to be had */
} cell_status;

const char *cell_status_name(cell_status status); /* "ok", "too-slow" */
bool cell_status_parse(const char *name, cell_status *status);

static inline bool cell_status_is_finding(cell_status status)
{
    return status == CELL_WRONG || status == CELL_CRASHED || status == CELL_TIMEOUT;
}

#endif
