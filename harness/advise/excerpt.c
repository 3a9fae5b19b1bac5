#include "advise/excerpt.h"

#include "advise/windows.h"
#include "kit/burn.h"
#include "support/files.h"
#include "support/format.h"

#include <math.h>

/* What a task costs a slow pool beyond its own work, so that tiny tasks are limited too. */
#define OVERHEAD_NS 500

typedef struct builder {
    excerpt *out;
    const job_list *jobs;
    excerpt_limits limits;
    uint32_t *places; /* by task of the trace: its place in the script */
    bool thinned;
} builder;

static void add_job(builder *self, const job *whole, double at_ns)
{
    excerpt *out = self->out;
    const trace *work = self->jobs->work;
    g_autoptr(GArray) parent_places = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t first = out->tasks->len;
    for (uint32_t index = whole->root; index != NO_TASK; index = job_next_task(self->jobs, index)) {
        const trace_task *task = trace_at(work, index);
        bool is_root = index == whole->root;
        script_task next = {is_root ? (int64_t)at_ns
                                    : task->arrival_ns - trace_at(work, task->parent)->arrival_ns,
                            task->cpu_ns, task->blocked_ns, task->priority, .size = 1};
        self->places[index] = out->tasks->len;
        g_array_append_val(parent_places, self->places[is_root ? index : task->parent]);
        g_array_append_val(out->tasks, next);
        out->longest_task_ns =
            fmax(out->longest_task_ns, (double)(task->cpu_ns + task->blocked_ns));
    }
    script_task *tasks = (script_task *)out->tasks->data;
    for (uint32_t i = whole->tasks - 1; i > 0; i--)
        tasks[g_array_index(parent_places, uint32_t, i)].size += tasks[first + i].size;

    out->header.jobs++;
    out->header.quiet_ns = MAX(out->header.quiet_ns, (int64_t)(at_ns - out->arrivals_ns));
    out->arrivals_ns = at_ns;
    out->urgent_tasks += whole->urgent_tasks;
    out->cpu_ns += whole->cpu_ns;
    out->blocked_ns += whole->blocked_ns;
}

static double effort_ns(const builder *self, const job *whole)
{
    return fmax((whole->cpu_ns + OVERHEAD_NS * whole->tasks) / self->limits.cpus,
                (whole->cpu_ns + whole->blocked_ns) / self->limits.most_workers);
}

/* Adds a window's jobs from `origin_ns` on. If they hold more work than `room_ns`, takes an even
 * share of them, the urgent and the others each by themselves. Returns the work taken. */
static double add_window(builder *self, const window *part, double origin_ns, double room_ns)
{
    double speed = self->limits.speed, total_ns[2] = {0}, owed[2] = {1, 1}, taken_ns = 0;
    for (const job *next = &self->jobs->at[part->first]; next < &self->jobs->at[part->end]; next++)
        total_ns[speed > 0 && next->urgent_tasks > 0] += effort_ns(self, next);
    for (const job *next = &self->jobs->at[part->first]; next < &self->jobs->at[part->end];
         next++) {
        bool urgent = speed > 0 && next->urgent_tasks > 0;
        if (owed[urgent] >= 1) {
            double since_ns = (double)MAX(next->arrival_ns - part->start_ns, 0);
            add_job(self, next, speed > 0 ? origin_ns + since_ns / speed : 0);
            taken_ns += effort_ns(self, next);
            owed[urgent]--;
        } else {
            self->thinned = true;
        }
        owed[urgent] += fmin(1, room_ns / total_ns[urgent]);
    }
    return taken_ns;
}

static void add_windows(builder *self, GString *description)
{
    double slot_ns = self->limits.length_ns / MOST_WINDOWS, speed = self->limits.speed,
           origin_ns = 0;
    window chosen[MOST_WINDOWS];
    size_t count = windows_choose(self->jobs, slot_ns * speed, speed, self->limits.cpus, chosen);
    g_string_printf(description, "%zu window%s of %s, from", count, plural((double)count),
                    format_duration(slot_ns * speed).text);
    for (size_t i = 0; i < count; i++) {
        origin_ns += fmax(slot_ns, add_window(self, &chosen[i], origin_ns, 2 * slot_ns));
        g_string_append_printf(description, "%s %.9g s",
                               i == 0          ? ""
                               : i + 1 < count ? ","
                                               : " and",
                               floor((double)chosen[i].start_ns / 1e6) / 1e3);
    }
}

excerpt *excerpt_new(const job_list *jobs, excerpt_limits limits)
{
    const trace *work = jobs->work;
    excerpt *out = g_new(excerpt, 1);
    *out = (excerpt){{SCRIPT_MAGIC, .rounds_per_ns = 1 / limits.round_ns,
                      .urgent_priority = work->urgent_priority,
                      .mode = limits.speed == 0 ? SCRIPT_FLOOD
                              : limits.timed    ? SCRIPT_TIMED
                                                : SCRIPT_PACED},
                     g_array_new(FALSE, FALSE, sizeof(script_task))};
    g_autofree uint32_t *places = g_new(uint32_t, work->tasks->len);
    builder self = {out, jobs, limits, places};
    GString *description = g_string_new("the whole trace");
    if (limits.speed > 0 &&
        (double)jobs->at[work->jobs - 1].arrival_ns > limits.length_ns * limits.speed)
        add_windows(&self, description);
    else
        add_window(&self, &(window){.end = work->jobs}, 0, limits.length_ns);
    if (self.thinned)
        g_string_append(description, ", thinned evenly");
    if (out->tasks->len < work->tasks->len)
        g_string_append_printf(description, " (%u of %u tasks)", out->tasks->len, work->tasks->len);
    if (limits.speed == 0 && !work->is_batch)
        g_string_append(description, ", all at once");

    out->description = g_string_free(description, FALSE);
    out->header.tasks = out->tasks->len;
    out->header.quiet_ns += (int64_t)(out->longest_task_ns * BURN_SLOWEST_FACTOR);
    return out;
}

void excerpt_free(excerpt *self)
{
    g_array_unref(self->tasks);
    g_free(self->description);
    g_free(self);
}

static double shared_evenly_ns(const excerpt *self, unsigned workers, unsigned cpus)
{
    return fmax(self->cpu_ns / cpus, (self->cpu_ns + self->blocked_ns) / workers);
}

double excerpt_least_ns(const excerpt *self, unsigned workers, unsigned cpus)
{
    return fmax(fmax(self->arrivals_ns, self->longest_task_ns),
                shared_evenly_ns(self, workers, cpus));
}

double excerpt_steady_ns(const excerpt *self, unsigned workers, unsigned cpus, double wall_ns)
{
    double last_ns = 0;
    for (guint i = self->tasks->len - MIN(workers, self->tasks->len); i < self->tasks->len; i++) {
        const script_task *task = &g_array_index(self->tasks, script_task, i);
        last_ns = fmax(last_ns, (double)(task->cpu_ns + task->blocked_ns));
    }
    double steady_ns = wall_ns - last_ns * (1 - 1.0 / workers);
    return MAX(shared_evenly_ns(self, workers, cpus), steady_ns); /* NaN stays NaN */
}

gboolean excerpt_write(const excerpt *self, const char *folder, const char *name, GError **error)
{
    g_autoptr(GString) bytes = g_string_new_len((const char *)&self->header, sizeof self->header);
    g_string_append_len(bytes, self->tasks->data, (gssize)(self->tasks->len * sizeof(script_task)));
    return write_file(folder, name, bytes->str, (gssize)bytes->len, error);
}
