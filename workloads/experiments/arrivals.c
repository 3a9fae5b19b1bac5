/* Latency under load: tasks arrive on a schedule that the pool cannot slow down. */
#include "experiments/open_loop.h"
#include "experiments/schedule.h"
#include "kit/burn.h"
#include "kit/clock.h"

#include <math.h>
#include <stdlib.h>

enum { RATE, DURATION, SCHEDULE, BURST, SERVICE, SHAPE, WORK, BACKLOG, URGENT, PAYLOAD, SEED };
enum { WORK_CPU, WORK_SLEEP };
enum { MOST_TASKS = 20000000 };

static const pb_option options[] = {
    [RATE] = {"rate", PB_OPTION_REAL, 0.1, 1e7, "2000", "arrivals a second"},
    [DURATION] = {"duration", PB_OPTION_DURATION, 1e3, 3600e9, "250ms", "how long tasks arrive"},
    [SCHEDULE] = {"schedule", PB_OPTION_CHOICE, 0, 0, "poisson", "when they arrive",
                  "poisson|even|bursty"},
    [BURST] = {"burst", PB_OPTION_INTEGER, 1, 1e6, "16", "tasks in a burst of a bursty schedule"},
    [SERVICE] = {"service", PB_OPTION_DURATION, 0, 10e9, "100us",
                 "the mean time that a task takes"},
    [SHAPE] = {"distribution", PB_OPTION_CHOICE, 0, 0, "fixed", "how that time varies",
               "fixed|exponential|heavy"},
    [WORK] = {"work", PB_OPTION_CHOICE, 0, 0, "cpu", "how a task spends it", "cpu|sleep"},
    [BACKLOG] = {"backlog", PB_OPTION_INTEGER, 0, 1e7, "0", "more tasks, all due at the start"},
    [URGENT] = {"urgent", PB_OPTION_REAL, 0, 1, "0", "the share of arrivals with a high priority"},
    [PAYLOAD] = {"payload", PB_OPTION_INTEGER, 0, 1e9, "0",
                 "bytes that a task holds until it ends"},
    [SEED] = {"seed", PB_OPTION_INTEGER, 0, 1e15, "1", "picks the times"},
    {0}};

typedef struct arrivals {
    open_loop loop;
    int64_t *service_ns;
    bool sleeps;
} arrivals;

static double scheduled_count(const pb_value *values)
{
    return round(values[RATE].real * values[DURATION].real / 1e9);
}

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    double count = scheduled_count(values) + values[BACKLOG].real;
    if (count < 1)
        return "no task arrives at this rate in this duration";
    if (count > MOST_TASKS)
        return "rate times duration is more than 20 million tasks";
    demands->bytes += count * (sizeof(open_task) + 64 + values[PAYLOAD].real);
    /* A gap of 40 times the mean has a chance of e^-40. */
    double gap_ns = 40 * 1e9 / values[RATE].real * values[BURST].real;
    demands->quiet_ns +=
        (int64_t)(fmin(gap_ns, values[DURATION].real) +
                  schedule_longest_service_ns(values[SERVICE].integer,
                                              (service_shape)values[SHAPE].integer));
    return NULL;
}

/* By the thread's own clock, so that the offered load is exact on any machine, and a task that is
 * preempted still has all of its work to do. */
static void use_cpu_for(int64_t duration_ns)
{
    int64_t end_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID) + duration_ns;
    for (int64_t left_ns = duration_ns; left_ns > 0;
         left_ns = end_ns - clock_read_ns(CLOCK_THREAD_CPUTIME_ID))
        burn(burn_nominal_rounds(left_ns / 4));
}

static void serve(open_loop *loop, size_t index)
{
    const arrivals *self = loop->context;
    int64_t service_ns = self->service_ns[index];
    if (service_ns == 0)
        return;
    if (self->sleeps)
        clock_sleep(service_ns);
    else
        use_cpu_for(service_ns);
}

static void draw_schedule(arrivals *self, const pb_value *values)
{
    size_t backlog = (size_t)values[BACKLOG].integer;
    dice rolled = {(uint64_t)values[SEED].integer};
    schedule_arrivals(self->loop.tasks + backlog, self->loop.count - backlog,
                      values[DURATION].integer, (arrival_pattern)values[SCHEDULE].integer,
                      (size_t)values[BURST].integer, &rolled);
    for (size_t i = 0; i < self->loop.count; i++) {
        self->service_ns[i] = schedule_service_ns(values[SERVICE].integer,
                                                  (service_shape)values[SHAPE].integer, &rolled);
        self->loop.tasks[i].priority = dice_uniform(&rolled) < values[URGENT].real && i >= backlog;
    }
}

static void set_up(workload_run *run)
{
    arrivals *self = run->state;
    const pb_value *values = run->options;
    size_t count = (size_t)(scheduled_count(values) + values[BACKLOG].real);
    self->loop = (open_loop){.tasks = workload_allocate(run, count, sizeof(open_task)),
                             .count = count,
                             .serve = serve,
                             .context = self,
                             .payload_bytes = (size_t)values[PAYLOAD].integer};
    self->service_ns = workload_allocate(run, count, sizeof *self->service_ns);
    self->sleeps = values[WORK].integer == WORK_SLEEP;
    if (!self->loop.tasks || !self->service_ns)
        return;
    draw_schedule(self, values);
    workload_start_pool(run, open_loop_config(run));
}

static void prepare(workload_run *run)
{
    arrivals *self = run->state;
    open_loop_reset(&self->loop);
}

static void iterate(workload_run *run)
{
    arrivals *self = run->state;
    open_loop_run(&self->loop, run->pool);
}

static void check(workload_run *run)
{
    const arrivals *self = run->state;
    open_loop_check(&self->loop, run);
    pb_counters counters;
    pb_pool_counters(run->pool, &counters);
    if (counters.peak_threads > 0)
        answer_add_metric(&run->answer, "peak_threads", counters.peak_threads);
}

static void tear_down(workload_run *run)
{
    arrivals *self = run->state;
    free(self->loop.tasks);
    free(self->service_ns);
}

const workload arrivals_workload = {
    .name = "arrivals",
    .summary = "tasks arrive at a given rate; latency counts from the intended arrival",
    .options = options,
    .needs = NEEDS_OUTSIDE_SUBMIT,
    .small =
        (const char *const[]){"rate=20000:duration=5ms:service=5us:urgent=0.2:payload=100", NULL},
    .metrics = (const char *const[]){OPEN_LOOP_METRICS, "peak_threads", NULL},
    .histograms = (const char *const[]){OPEN_LOOP_HISTOGRAMS, NULL},
    .state_size = sizeof(arrivals),
    .resolve = resolve,
    .set_up = set_up,
    .prepare = prepare,
    .iterate = iterate,
    .check = check,
    .tear_down = tear_down,
};
