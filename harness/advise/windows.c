#include "advise/windows.h"

#include <math.h>

static int by_pressure(gconstpointer a, gconstpointer b)
{
    const window *left = a, *right = b;
    return (left->pressure > right->pressure) - (left->pressure < right->pressure);
}

static int by_start(const void *a, const void *b)
{
    const window *left = a, *right = b;
    return (left->start_ns > right->start_ns) - (left->start_ns < right->start_ns);
}

/* Cuts the trace into windows that each start with an arrival. `pace` turns CPU time into the trace
 * time that a perfect pool takes over it, first in and first out. */
static GArray *cut(const job_list *jobs, double width_ns, double pace, double *finish_ns)
{
    GArray *windows = g_array_new(FALSE, FALSE, sizeof(window));
    window *last = NULL;
    double busy_until = 0;
    for (size_t i = 0; i < jobs->work->jobs; i++) {
        const job *next = &jobs->at[i];
        if (!last || (double)(next->arrival_ns - last->start_ns) >= width_ns) {
            g_array_append_vals(windows, &(window){i, .start_ns = next->arrival_ns}, 1);
            last = &g_array_index(windows, window, windows->len - 1);
        }
        finish_ns[i] = busy_until =
            fmax(busy_until, (double)next->arrival_ns) + next->cpu_ns * pace;
        last->end = i + 1;
        last->pressure = busy_until - (double)last->start_ns;
        last->weight += jobs->work->urgent_tasks > 0 ? next->urgent_tasks : 1;
    }
    return windows;
}

/* Without its backlog a window would flatter every pool. One window's worth is enough to show it.
 */
static void carry_backlog(window *chosen, const job_list *jobs, const double *finish_ns,
                          double width_ns, double pace)
{
    for (double carried_ns = 0; chosen->first > 0 && carried_ns < width_ns &&
                                finish_ns[chosen->first - 1] > (double)chosen->start_ns;)
        carried_ns += jobs->at[--chosen->first].cpu_ns * pace;
}

size_t windows_choose(const job_list *jobs, double width_ns, double speed, unsigned cpus,
                      window chosen[MOST_WINDOWS])
{
    double pace = speed / cpus, total = 0, passed = 0;
    g_autofree double *finish_ns = g_new(double, jobs->work->jobs);
    g_autoptr(GArray) windows = cut(jobs, width_ns, pace, finish_ns);
    g_array_sort(windows, by_pressure);
    for (guint i = 0; i < windows->len; i++)
        total += g_array_index(windows, window, i).weight;

    size_t count = 0;
    for (guint i = 0; i < windows->len && count < MOST_WINDOWS; i++) {
        const window *next = &g_array_index(windows, window, i);
        double shares_before = floor(passed * MOST_WINDOWS / total);
        passed += next->weight;
        if (floor(passed * MOST_WINDOWS / total) > shares_before) {
            chosen[count] = *next;
            carry_backlog(&chosen[count++], jobs, finish_ns, width_ns, pace);
        }
    }
    qsort(chosen, count, sizeof *chosen, by_start);
    return count;
}
