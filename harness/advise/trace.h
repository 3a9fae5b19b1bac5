/* A user's trace, read and checked. The manual is docs/advise.md. */
#ifndef HARNESS_ADVISE_TRACE_H
#define HARNESS_ADVISE_TRACE_H

#include "support/error.h"

#include <stdbool.h>
#include <stdint.h>

#define TRACE_MOST_GIB 2
#define TRACE_MOST_LINES 50000000
#define TRACE_LONGEST_TASK_NS (INT64_C(86400) * 1000000000 * 30)
#define NO_PARENT UINT32_MAX

typedef struct trace_task {
    int64_t arrival_ns; /* since the first */
    int64_t cpu_ns, blocked_ns;
    int32_t priority;
    uint32_t parent; /* an index, or NO_PARENT */
} trace_task;

typedef struct trace {
    GArray *tasks;    /* of trace_task, in the file's order; at least one */
    GPtrArray *notes; /* sentences on what the file left us to assume */

    size_t jobs;          /* tasks with no parent */
    size_t late_children; /* whose offset is past their parent's end */
    int64_t span_ns;      /* from the first arrival to the last */
    bool is_batch;        /* all jobs arrive at one instant */
    double cpu_ns, blocked_ns;
    int32_t lowest_priority, highest_priority;
    int32_t urgent_priority; /* tasks from this priority up are urgent */
    size_t urgent_tasks;     /* 0 if all priorities are equal */
} trace;

/* Start from all zeros. */
typedef struct trace_options {
    char **columns; /* each --column */
    char *decimal;  /* --decimal */
} trace_options;

/* CSV or Chrome trace JSON, whatever the file's name. Any failure is bad input. */
trace *trace_read(const char *path, const trace_options *options, GError **error);
trace *trace_parse(const char *text, size_t length, const trace_options *options, GError **error);

void trace_free(trace *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trace, trace_free)

static inline trace_task *trace_at(const trace *self, size_t index)
{
    return &g_array_index(self->tasks, trace_task, index);
}

/* The CPUs that the trace keeps busy on average at that speed. Infinite if it has no span. */
double trace_load(const trace *self, double speed);

/* ---- The readers. Each appends tasks that have no cycle, and none before its parent. ---- */

gboolean trace_from_csv(trace *self, const char *text, size_t length, const trace_options *options,
                        GError **error);
gboolean trace_from_chrome(trace *self, const char *text, size_t length, GError **error);

size_t count_line_ends(const char *text, size_t length);

#endif
