#include "advise/advice.h"

#include "kit/burn.h"
#include "support/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

enum {
    MOST_WORKERS_TRIED = 1024,
    REPLAYS_A_CANDIDATE = 4,
    FEWEST_REPLAYS = 60,
    SATURATION_SAMPLES = 5
};
#define LONGEST_REPLAY_NS 5e9
#define HOPELESS 3 /* times the least that the largest size needs */

const char *const goal_names[] = {"throughput", "p99", "cpu", NULL};

static void add_size(GArray *sizes, double wanted)
{
    unsigned size = (unsigned)ceil(fmin(wanted, MOST_WORKERS_TRIED));
    if (sizes->len == 0 || size > g_array_index(sizes, unsigned, sizes->len - 1))
        g_array_append_val(sizes, size);
}

/* By Little's law, the workers that the trace keeps occupied. */
static double busy_workers(const trace *work, goal aim, double speed)
{
    double length_ns = work->cpu_ns + work->blocked_ns;
    double busy = aim == GOAL_THROUGHPUT || work->is_batch
                      ? pb_usable_cpus() * length_ns / fmax(work->cpu_ns, 1)
                      : length_ns * speed / (double)work->span_ns;
    return fmin(busy, work->tasks->len);
}

/* Bursts need room above the workers that are busy on average. */
GArray *advice_sizes(const trace *work, goal aim, double speed)
{
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(unsigned));
    double cpus = pb_usable_cpus(), length_ns = work->cpu_ns + work->blocked_ns;
    double busy = busy_workers(work, aim, speed);
    add_size(sizes, 1);
    add_size(sizes, cpus / 2);
    add_size(sizes, cpus);
    for (int doublings = 0; work->blocked_ns > 0.1 * length_ns && doublings < 3; doublings++)
        add_size(sizes, ldexp(fmax(1.25 * busy, cpus), doublings));
    return sizes;
}

/* The option text cannot hold every path, so children get the file by its open descriptor. */
static choice *workload_for(const excerpt *part, const char *folder, const char *name,
                            GError **error)
{
    if (!excerpt_write(part, folder, name, error))
        return NULL;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        fail(error, EXIT_UNCHECKED, "cannot open %s: %s", path, g_strerror(errno));
        return NULL;
    }
    g_autofree char *item = g_strdup_printf("replay:file=/proc/%d/fd/%d", getpid(), fd);
    return choose_workload(item, error);
}

static unsigned largest(const GArray *sizes)
{
    unsigned most = 1;
    for (guint i = 0; i < sizes->len; i++)
        most = MAX(most, g_array_index(sizes, unsigned, i));
    return most;
}

/* A short excerpt ends before the queue of too small a pool has grown, so it cannot show this. */
static double fewest_that_keep_up(const advice *self, unsigned most_workers)
{
    double busy = busy_workers(self->work, self->aim, self->speed);
    bool paced = self->aim != GOAL_THROUGHPUT && !self->work->is_batch;
    return paced && self->replayed->tasks->len < self->work->tasks->len ? fmin(busy, most_workers)
                                                                        : 0;
}

static gboolean enter_candidates(advice *self, const GPtrArray *pools, const GArray *sizes,
                                 const choice *workload, GError **error)
{
    unsigned cpus = pb_usable_cpus();
    double best_ns = excerpt_least_ns(self->replayed, largest(sizes), cpus);
    double fewest = fewest_that_keep_up(self, largest(sizes));
    for (guint i = 0; i < pools->len * sizes->len; i++) {
        unsigned workers = g_array_index(sizes, unsigned, i % sizes->len);
        cell *place = cell_new(pools->pdata[i / sizes->len], workload, workers, error);
        if (!place)
            return FALSE;
        candidate *player = candidate_new(place, excerpt_least_ns(self->replayed, workers, cpus));
        if (workers < fewest || player->least_ns > HOPELESS * best_ns)
            player->fate = "too few workers for this work";
        g_ptr_array_add(self->contest.candidates, player);
    }
    return TRUE;
}

static double total_ns(const excerpt *part)
{
    return part->cpu_ns + part->blocked_ns + part->tasks->len;
}

/* A failure here must not cost the advice, which then says that this was not measured. */
static void find_saturation(advice *self, const job_list *jobs, excerpt_limits limits,
                            const char *folder)
{
    g_autoptr(GError) error = NULL;
    const cell *best = self->contest.winner->place;
    limits.speed = 0;
    limits.most_workers = best->workers;
    g_autoptr(excerpt) batch = excerpt_new(jobs, limits);
    g_autoptr(choice) workload = workload_for(batch, folder, "saturation.bin", &error);
    g_autoptr(cell) place = workload ? cell_new(best->pool, workload, best->workers, &error) : NULL;
    if (!place) {
        progress_clear(self->contest.bar);
        print_error(error);
        return;
    }
    double least_ns = excerpt_least_ns(batch, best->workers, limits.cpus);
    do
        cell_add_sample(place, tournament_sample(&self->contest, place, least_ns));
    while (place->status == CELL_OK && place->samples->len < SATURATION_SAMPLES &&
           tournament_spent(&self->contest) < 1);
    if (cell_status_is_finding(place->status))
        self->flood_fault =
            g_strdup_printf("%s: %s", cell_status_name(place->status), place->reason);

    const trace *work = self->work;
    double replays_a_trace = (work->cpu_ns + work->blocked_ns + work->tasks->len) / total_ns(batch);
    double wall_ns = cell_estimate(place, "wall_ns").value;
    double trace_ns =
        excerpt_steady_ns(batch, best->workers, limits.cpus, wall_ns) * replays_a_trace;
    self->most_tasks_per_second = work->tasks->len * 1e9 / trace_ns;
    self->saturating_speed = work->is_batch ? NAN : (double)work->span_ns / trace_ns;
}

gboolean advice_measure(advice *self, const GPtrArray *pools, const GArray *sizes,
                        double budget_seconds, const char *folder, GError **error)
{
    g_autoptr(progress) bar = progress_new();
    self->contest =
        (tournament){g_ptr_array_new_with_free_func(candidate_free), .started = clock_seconds(),
                     .budget_seconds = budget_seconds, .bar = bar};
    self->most_tasks_per_second = self->saturating_speed = NAN;
    double replays = FEWEST_REPLAYS + REPLAYS_A_CANDIDATE * pools->len * sizes->len;
    excerpt_limits limits = {fmin(budget_seconds * 1e9 / replays, LONGEST_REPLAY_NS),
                             self->aim == GOAL_THROUGHPUT ? 0 : self->speed,
                             pb_usable_cpus(),
                             largest(sizes),
                             burn_measure_round_ns(),
                             self->aim == GOAL_P99};
    g_autoptr(job_list) jobs = job_list_new(self->work);
    self->replayed = excerpt_new(jobs, limits);
    double least_ns = excerpt_least_ns(self->replayed, limits.most_workers, limits.cpus);
    if (least_ns > budget_seconds * 1e9 / 2)
        return fail(error, EXIT_UNCHECKED,
                    "one job takes at least %.3g s to replay; give a --budget of %.0f or more",
                    least_ns / 1e9, ceil(least_ns / 1e9 * replays));
    self->contest.measure = self->aim == GOAL_THROUGHPUT       ? "wall_ns"
                            : self->aim == GOAL_CPU            ? "cpu_ns"
                            : self->replayed->urgent_tasks > 0 ? "urgent_latency_p99_ns"
                                                               : "latency_p99_ns";
    g_autoptr(choice) workload = workload_for(self->replayed, folder, "replay.bin", error);
    if (!workload || !enter_candidates(self, pools, sizes, workload, error))
        return FALSE;
    tournament_run(&self->contest);
    if (self->contest.winner)
        find_saturation(self, jobs, limits, folder);
    return TRUE;
}

void advice_clear(advice *self)
{
    g_clear_pointer(&self->replayed, excerpt_free);
    g_clear_pointer(&self->flood_fault, g_free);
    g_clear_pointer(&self->contest.candidates, g_ptr_array_unref);
}
