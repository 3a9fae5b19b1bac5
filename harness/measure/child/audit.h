/* Finds a task that a pool runs twice or loses, where a plain run only crashes or hangs on it: the
 * library's own wait_idle frees its record of a task at the first run, and waits for ever for a
 * lost one. It keeps a record of every task, so it is never timed. */
#ifndef HARNESS_MEASURE_CHILD_AUDIT_H
#define HARNESS_MEASURE_CHILD_AUDIT_H

#include <poolbench/backend.h>

/* Wraps the operations of `backend`, once in a process. On such a task the process answers
 * CELL_WRONG and ends. A pool that stands still for `patience_seconds` is asked to drain. */
void audit_start(pb_backend *backend, pb_promises promises, double patience_seconds);

#endif
