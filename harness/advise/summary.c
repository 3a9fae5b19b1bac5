#include "advise/summary.h"

#include "support/format.h"
#include "support/terminal.h"

#include <math.h>

/* With more digits than elsewhere, so that users can check it against their own sums. */
static void print_time(const char *title, double ns)
{
    bool seconds = ns >= 1e9;
    g_print("%-14s%.9g %s\n", title, ns / (seconds ? 1e9 : 1e6), seconds ? "s" : "ms");
}

static void print_load(const trace *work, double speed)
{
    double load = trace_load(work, speed);
    g_print("%-14s", "Offered load:");
    if (isinf(load))
        g_print("a batch: every task arrives at once\n");
    else if (speed == 1)
        g_print("%.4g CPUs\n", load);
    else
        g_print("%.4g CPUs at --speed %g\n", load, speed);
}

void trace_summary_print(const trace *work, double speed)
{
    size_t tasks = work->tasks->len;
    g_print("%-14s%zu\n", "Tasks:", tasks);
    if (work->jobs < tasks)
        g_print("%-14s%zu, under %zu from outside\n", "Children:", tasks - work->jobs, work->jobs);
    print_time("Span:", (double)work->span_ns);
    print_time("CPU time:", work->cpu_ns);
    print_time("Blocked time:", work->blocked_ns);
    print_load(work, speed);
    if (work->urgent_tasks > 0)
        g_print("%-14s%d to %d; %zu urgent, at %d or more\n", "Priorities:", work->lowest_priority,
                work->highest_priority, work->urgent_tasks, work->urgent_priority);
    for (guint i = 0; i < work->notes->len; i++)
        print_wrapped(0, "%s", (const char *)work->notes->pdata[i]);
    if (work->late_children > 0)
        print_wrapped(0,
                      "Submitted as the parent ends, since the offset is longer than the parent: "
                      "%zu of the children.",
                      work->late_children);
}

json_t *trace_summary_to_json(const trace *work, double speed)
{
    json_t *notes = json_array();
    for (guint i = 0; i < work->notes->len; i++)
        json_array_append_new(notes, json_text(work->notes->pdata[i]));
    return json_pack("{sI sI sI sI sf sf so so}", "tasks", (json_int_t)work->tasks->len, "jobs",
                     (json_int_t)work->jobs, "urgent_tasks", (json_int_t)work->urgent_tasks,
                     "span_ns", (json_int_t)work->span_ns, "cpu_ns", work->cpu_ns, "blocked_ns",
                     work->blocked_ns, "offered_load", json_finite(trace_load(work, speed)),
                     "notes", notes);
}
