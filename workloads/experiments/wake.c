/* How long an idle pool takes to start a task, and the CPU that it uses meanwhile. */
#include "kit/clock.h"
#include "kit/semaphores.h"
#include "kit/submit.h"
#include "kit/tally.h"
#include "workload.h"

enum { IDLE, TASKS };

static const pb_option options[] = {
    [IDLE] = {"idle", PB_OPTION_DURATION, 0, 60e9, "1ms", "the pause before each task"},
    [TASKS] = {"tasks", PB_OPTION_INTEGER, 1, 1e7, "100", "how many, one at a time"},
    {0}};

typedef struct wake {
    sem_t started;
    uint64_t number;
    int64_t start_ns;
    histogram *latency;
} wake;

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    demands->quiet_ns += values[IDLE].integer;
    return NULL;
}

static void note_start(void *arg)
{
    wake *self = arg;
    self->start_ns = clock_now_ns();
    tally_task(self->number);
    sem_post(&self->started);
}

/* Sleeps on the task itself: pb_wait_idle might run it in this thread, and wake no one. */
static int64_t time_one_task(wake *self, pb_pool *pool)
{
    int64_t submit_ns = clock_now_ns();
    submit_outside(pool, note_start, self);
    semaphore_take(&self->started);
    return self->start_ns - submit_ns;
}

static void set_up(workload_run *run)
{
    wake *self = run->state;
    sem_init(&self->started, 0, 0);
    if (!workload_start_pool(run, (pb_config){0}))
        return;
    /* A pool that starts its threads on first use should not be timed doing so. */
    time_one_task(self, run->pool);
    pb_wait_idle(run->pool);
    tally_take();
}

static void prepare(workload_run *run)
{
    wake *self = run->state;
    self->latency = answer_histogram_named(&run->answer, "wake_ns");
}

static void iterate(workload_run *run)
{
    wake *self = run->state;
    for (self->number = 0; self->number < (uint64_t)run->options[TASKS].integer; self->number++) {
        clock_sleep(run->options[IDLE].integer);
        int64_t latency_ns = time_one_task(self, run->pool);
        histogram_record(self->latency, latency_ns > 0 ? (uint64_t)latency_ns : 0);
    }
    pb_wait_idle(run->pool);
}

static void check(workload_run *run)
{
    tally_check(&run->answer, tally_of_numbers((uint64_t)run->options[TASKS].integer));
}

static void tear_down(workload_run *run)
{
    wake *self = run->state;
    sem_destroy(&self->started);
}

const workload wake_workload = {
    .name = "wake",
    .summary = "one task at a time into an idle pool: the time from submit to start",
    .options = options,
    .needs = NEEDS_OUTSIDE_SUBMIT | NEEDS_EVERY_TASK,
    .small = (const char *const[]){"idle=200us:tasks=10", NULL},
    .histograms = (const char *const[]){"wake_ns", NULL},
    .state_size = sizeof(wake),
    .resolve = resolve,
    .set_up = set_up,
    .prepare = prepare,
    .iterate = iterate,
    .check = check,
    .tear_down = tear_down,
};
