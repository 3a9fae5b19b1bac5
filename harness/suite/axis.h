/* The pools, the workloads or the worker counts of each sweep, once the command line has had its
 * say. What it names and a sweep has, that sweep keeps. What no sweep has, every sweep gets. */
#ifndef HARNESS_SUITE_AXIS_H
#define HARNESS_SUITE_AXIS_H

#include "suite/definition.h"

typedef struct entry {
    char *written, *label;
    choice *chosen;   /* of a pool or a workload */
    unsigned workers; /* of a worker count */
} entry;

/* Each returns an array of entry for each sweep. `given` is the command line's LIST, or NULL. */
GPtrArray *axis_pools(const definition *suite, const char *given, const char *own, GError **error);
GPtrArray *axis_workloads(const definition *suite, const char *given, GError **error);
GPtrArray *axis_workers(const definition *suite, const char *given, GError **error);

#endif
