/* What a long queue costs: every worker is held while the tasks are queued, and then let go. */
#include "kit/clock.h"
#include "kit/semaphores.h"
#include "kit/submit.h"
#include "kit/tally.h"
#include "workload.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TASKS, SETTLE };
enum { STAMP_EVERY = 256, STUCK_SECONDS = 1 };

static const pb_option options[] = {
    [TASKS] = {"tasks", PB_OPTION_INTEGER, 1, 1e9, "20000", "how many are queued at once"},
    [SETTLE] = {"settle", PB_OPTION_DURATION, 0, 60e9, "100ms",
                "the idle time before the memory that is kept is read"},
    {0}};

/* Every atomic here is relaxed and pairs with nothing: it is only compared with its own past, or is
 * read once the pool is idle. */
typedef struct backlog {
    pb_pool *pool;
    tally expected;
    double bytes_before, bytes_full;
    uint64_t queued;
    sem_t held, gate;
    _Atomic(uint64_t) submits;
    _Atomic(bool) producer_was_stuck;
} backlog;

/* The drain is timed from inside, since waking a thread takes as long as a thousand tasks do. A
 * task's argument is its number, so these cannot be in the state. */
static _Atomic(int64_t) drain_start_ns, drain_end_ns;
static uint64_t last_number;

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    demands->bytes += values[TASKS].real * 64;
    demands->quiet_ns +=
        values[SETTLE].integer + values[TASKS].integer * 2000 + 2 * STUCK_SECONDS * 1000000000LL;
    return NULL;
}

static double resident_bytes(void)
{
    char line[128];
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return NAN;
    char *second_field = fgets(line, sizeof line, file);
    fclose(file);
    if (!second_field)
        return NAN;
    (void)strtoull(line, &second_field, 10);
    return (double)strtoull(second_field, NULL, 10) * (double)sysconf(_SC_PAGESIZE);
}

/* A producer that waits for room would wait for ever, so a held worker gives way to it. */
static void hold_worker(void *arg)
{
    backlog *self = arg;
    sem_post(&self->held);
    for (uint64_t seen = 0;;) {
        struct timespec deadline;
        clock_gettime(CLOCK_REALTIME, &deadline);
        deadline.tv_sec += STUCK_SECONDS;
        if (sem_timedwait(&self->gate, &deadline) == 0)
            break;
        uint64_t submits = atomic_load_explicit(&self->submits, memory_order_relaxed);
        if (errno == ETIMEDOUT && submits > 0 && submits == seen) {
            atomic_store_explicit(&self->producer_was_stuck, true, memory_order_relaxed);
            break;
        }
        seen = submits;
    }
    int64_t unset = 0;
    atomic_compare_exchange_strong_explicit(&drain_start_ns, &unset, clock_now_ns(),
                                            memory_order_relaxed, memory_order_relaxed);
}

static void run_task(void *arg)
{
    uint64_t number = (uintptr_t)arg;
    tally_task(number);
    /* Both ends of the line read the clock, and enough between them for any other order. */
    if (number % STAMP_EVERY == 0 || number == last_number)
        atomic_store_explicit(&drain_end_ns, clock_now_ns(), memory_order_relaxed);
}

static void set_up(workload_run *run)
{
    backlog *self = run->state;
    sem_init(&self->held, 0, 0);
    sem_init(&self->gate, 0, 0);
    self->expected = tally_of_numbers((uint64_t)run->options[TASKS].integer);
    last_number = self->expected.count - 1;
    self->bytes_before = resident_bytes();
    self->pool = workload_new_pool(run, (pb_config){0});
}

static void hold_workers(backlog *self, unsigned workers)
{
    atomic_store_explicit(&self->submits, 0, memory_order_relaxed);
    atomic_store_explicit(&drain_start_ns, 0, memory_order_relaxed);
    for (unsigned i = 0; i < workers; i++) {
        submit_outside(self->pool, hold_worker, self);
        semaphore_take(&self->held);
    }
}

static void fill(backlog *self, uint64_t tasks)
{
    for (self->queued = 0; self->queued < tasks; self->queued++) {
        atomic_store_explicit(&self->submits, self->queued + 1, memory_order_relaxed);
        if (pb_submit(self->pool, run_task, (void *)(uintptr_t)self->queued) != PB_OK)
            return;
    }
}

static void iterate(workload_run *run)
{
    backlog *self = run->state;
    hold_workers(self, run->factory.workers);
    fill(self, (uint64_t)run->options[TASKS].integer);
    self->bytes_full = resident_bytes();
    for (unsigned i = 0; i < run->factory.workers; i++)
        sem_post(&self->gate);
    pb_wait_idle(self->pool);
}

static void check(workload_run *run)
{
    backlog *self = run->state;
    double tasks = run->options[TASKS].real;
    if (self->queued < self->expected.count ||
        atomic_load_explicit(&self->producer_was_stuck, memory_order_relaxed)) {
        tally_take();
        answer_give_verdict(&run->answer, ANSWER_UNSUPPORTED,
                            "the pool has no room for %.0f queued tasks", tasks);
        return;
    }
    tally_check(&run->answer, self->expected);
    int64_t drain_ns = atomic_load_explicit(&drain_end_ns, memory_order_relaxed) -
                       atomic_load_explicit(&drain_start_ns, memory_order_relaxed);
    answer_add_metric(&run->answer, "drain_ns_per_task", (double)drain_ns / tasks);
    if (!isnan(self->bytes_full - self->bytes_before))
        answer_add_metric(&run->answer, "bytes_per_task",
                          fmax(self->bytes_full - self->bytes_before, 0) / tasks);
}

static void measure_what_is_kept(workload_run *run)
{
    const backlog *self = run->state;
    clock_sleep(run->options[SETTLE].integer);
    double taken = self->bytes_full - self->bytes_before;
    double kept = resident_bytes() - self->bytes_before;
    if (isnan(kept) || !(taken > 0))
        return;
    answer_add_metric(&run->answer, "kept_bytes", fmax(kept, 0));
    answer_add_metric(&run->answer, "given_back_share", 1 - fmin(fmax(kept / taken, 0), 1));
}

static void tear_down(workload_run *run)
{
    backlog *self = run->state;
    if (run->answer.verdict == ANSWER_RIGHT && self->queued > 0)
        measure_what_is_kept(run);
    pb_pool_destroy(self->pool);
    sem_destroy(&self->held);
    sem_destroy(&self->gate);
}

const workload backlog_workload = {
    .name = "backlog",
    .summary = "queues tasks behind held workers: the time and memory that a queued task costs",
    .options = options,
    .needs = NEEDS_OUTSIDE_SUBMIT | NEEDS_EVERY_TASK | NEEDS_PARALLELISM | NEEDS_WORKER_LIMIT,
    .small = (const char *const[]){"tasks=600:settle=0ms", NULL},
    .metrics = (const char *const[]){"drain_ns_per_task", "bytes_per_task", "kept_bytes",
                                     "given_back_share", NULL},
    .state_size = sizeof(backlog),
    .resolve = resolve,
    .set_up = set_up,
    .iterate = iterate,
    .check = check,
    .tear_down = tear_down,
};
