/* Replays a user's trace. Jobs come through the open-loop generator. Their children take a lighter
 * path, with no shared write and at most one clock reading, so that fine work shows the pool's cost
 * and not ours. */
#include "experiments/open_loop.h"
#include "kit/burn.h"
#include "kit/clock.h"
#include "kit/memory.h"
#include "kit/submit.h"
#include "kit/tally.h"
#include "replay/script.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>

enum { SCRIPT_FILE };

static const pb_option options[] = {
    [SCRIPT_FILE] = {"file", PB_OPTION_TEXT, 0, 0, "", "the replay.bin that advise wrote"}, {0}};

typedef struct task_times {
    int64_t submitted_ns; /* only of urgent tasks */
    int64_t end_ns;
} task_times;

typedef struct replay {
    script_header header;
    script_task *tasks;
    task_times *times;
    uint32_t *job_starts; /* the first task of each job */
    open_loop loop;
    pb_pool *pool;
    tally expected;
} replay;

/* A process has one workload open, so a child's argument can be its bare number. */
static const replay *current;

static const char *load(const pb_value *values, script_header *header, script_task **tasks)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s", (int)values[SCRIPT_FILE].length, values[SCRIPT_FILE].text);
    return script_load(path, header, tasks);
}

static const char *resolve(const pb_value *values, workload_demands *demands)
{
    script_header header;
    const char *problem = load(values, &header, NULL);
    if (problem)
        return problem;
    if (header.tasks > header.jobs)
        demands->needs |= NEEDS_NESTED_SUBMIT;
    demands->quiet_ns += header.quiet_ns;
    demands->bytes +=
        (double)header.jobs * sizeof(open_task) +
        (double)header.tasks * (sizeof(script_task) + sizeof(task_times) + MEMORY_PER_QUEUED_TASK);
    return NULL;
}

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

/* A task computes first and then blocks. Does the part of that between two of its moments. */
static inline void spend(const replay *self, const script_task *task, int64_t from_ns,
                         int64_t to_ns)
{
    int64_t cpu_ns = least(to_ns, task->cpu_ns) - least(from_ns, task->cpu_ns);
    burn((uint64_t)(int64_t)((double)cpu_ns * self->header.rounds_per_ns));
    if (to_ns - from_ns > cpu_ns)
        clock_sleep(to_ns - from_ns - cpu_ns);
}

static bool is_timed(const replay *self) { return self->header.mode == SCRIPT_TIMED; }

static bool is_urgent(const replay *self, uint32_t index)
{
    return is_timed(self) && self->tasks[index].priority >= self->header.urgent_priority;
}

static void run_numbered(void *arg);

static inline void submit(const replay *self, uint32_t child)
{
    void *arg = (void *)(uintptr_t)child;
    pb_submit_options how = {.priority = self->tasks[child].priority};
    if (is_urgent(self, child))
        self->times[child].submitted_ns = open_loop_now_ns(&self->loop);
    pb_status status = how.priority ? pb_submit_with(self->pool, run_numbered, arg, how)
                                    : pb_submit(self->pool, run_numbered, arg);
    if (status != PB_OK)
        submit_run_here(run_numbered, arg, status);
}

static inline void perform(const replay *self, uint32_t index)
{
    const script_task *task = &self->tasks[index];
    int64_t done_ns = 0, length_ns = task->cpu_ns + task->blocked_ns;
    for (uint32_t child = index + 1; child < index + task->size; child += self->tasks[child].size) {
        int64_t at_ns = least(self->tasks[child].at_ns, length_ns);
        spend(self, task, done_ns, at_ns);
        done_ns = at_ns;
        submit(self, child);
    }
    spend(self, task, done_ns, length_ns);
}

static void run_numbered(void *arg)
{
    const replay *self = current;
    uint32_t index = (uint32_t)(uintptr_t)arg;
    perform(self, index);
    if (is_timed(self))
        self->times[index].end_ns = open_loop_now_ns(&self->loop);
    tally_task(index);
}

static void serve_job(open_loop *loop, size_t job)
{
    const replay *self = loop->context;
    perform(self, self->job_starts[job]);
}

static void list_jobs(replay *self)
{
    self->expected.count = self->header.tasks;
    for (uint32_t job = 0, first = 0; job < self->header.jobs; job++) {
        const script_task *task = &self->tasks[first];
        self->job_starts[job] = first;
        self->loop.tasks[job].due_ns = task->at_ns;
        self->loop.tasks[job].priority = task->priority;
        /* The generator tallies a job's first task itself, without its number. */
        for (uint32_t i = first + (self->header.mode != SCRIPT_FLOOD); i < first + task->size; i++)
            self->expected.sum += tally_hash(i);
        first += task->size;
    }
}

static void do_nothing(void *arg) { (void)arg; }

static void set_up(workload_run *run)
{
    replay *self = run->state;
    const char *problem = load(run->options, &self->header, &self->tasks);
    if (problem) {
        answer_give_verdict(&run->answer, ANSWER_FAILED, "%s", problem);
        return;
    }
    size_t jobs = self->header.jobs;
    self->times = workload_allocate(run, self->header.tasks, sizeof *self->times);
    self->job_starts = workload_allocate(run, jobs, sizeof *self->job_starts);
    self->loop = (open_loop){.tasks = workload_allocate(run, jobs, sizeof(open_task)),
                             .count = jobs,
                             .serve = serve_job,
                             .context = self};
    /* The workers inherit this. By default each block would last 50 us too long. */
    prctl(PR_SET_TIMERSLACK, 1UL);
    if (!self->times || !self->job_starts || !self->loop.tasks ||
        !workload_start_pool(run, (pb_config){0}))
        return;
    list_jobs(self);
    self->pool = run->pool;
    current = self;
    /* A pool that starts its threads on demand should not pay for that in the replay. */
    for (unsigned i = 0; i < run->factory.workers; i++)
        submit_outside(run->pool, do_nothing, NULL);
    pb_wait_idle(run->pool);
}

static void prepare(workload_run *run)
{
    replay *self = run->state;
    open_loop_reset(&self->loop);
    for (uint32_t i = 0; i < self->header.tasks; i++)
        self->times[i] = (task_times){0};
}

static void iterate(workload_run *run)
{
    replay *self = run->state;
    if (self->header.mode != SCRIPT_FLOOD) {
        open_loop_run(&self->loop, run->pool);
        return;
    }
    for (uint32_t job = 0; job < self->header.jobs; job++)
        submit_outside(run->pool, run_numbered, (void *)(uintptr_t)self->job_starts[job]);
    pb_wait_idle(run->pool);
}

/* A job lasts until the last of its tasks ends. An urgent task is timed by itself. */
static void record_latencies(replay *self, workload_answer *answer)
{
    histogram *jobs = answer_histogram_named(answer, "latency_ns");
    histogram *urgent = answer_histogram_named(answer, "urgent_latency_ns");
    for (uint32_t job = 0; jobs && urgent && job < self->header.jobs; job++) {
        const open_task *root = &self->loop.tasks[job];
        uint32_t first = self->job_starts[job];
        self->times[first] = (task_times){root->due_ns, root->end_ns};
        int64_t end_ns = 0;
        for (uint32_t i = first; i < first + self->tasks[first].size; i++) {
            task_times times = self->times[i];
            end_ns = times.end_ns > end_ns ? times.end_ns : end_ns;
            if (is_urgent(self, i))
                histogram_record(urgent, (uint64_t)(times.end_ns - times.submitted_ns));
        }
        histogram_record(jobs, (uint64_t)(end_ns - root->due_ns));
    }
}

static void check(workload_run *run)
{
    replay *self = run->state;
    workload_answer *answer = &run->answer;
    /* The generator's histograms know nothing of children, so only its verdict is kept. */
    workload_run outside = {.factory = run->factory, .promises = run->promises};
    open_loop_check(&self->loop, &outside);
    if (outside.answer.verdict != ANSWER_RIGHT)
        answer_give_verdict(answer, outside.answer.verdict, "%s", outside.answer.reason);
    else if (outside.answer.rejected > 0)
        answer_give_verdict(answer, ANSWER_UNSUPPORTED,
                            "the pool refused %" PRIu64 " tasks, and this work needs every one",
                            outside.answer.rejected);
    answer->busy_threads = outside.answer.busy_threads;
    answer_free(&outside.answer);
    tally_check(answer, self->expected);
    if (answer->verdict == ANSWER_RIGHT && is_timed(self))
        record_latencies(self, answer);
}

static void tear_down(workload_run *run)
{
    replay *self = run->state;
    prctl(PR_SET_TIMERSLACK, 0UL); /* the default again */
    free(self->tasks);
    free(self->times);
    free(self->job_starts);
    free(self->loop.tasks);
}

const workload replay_workload = {
    .name = "replay",
    .summary = "the windows of a trace that advise chose",
    .options = options,
    .needs = NEEDS_OUTSIDE_SUBMIT | NEEDS_EVERY_TASK,
    .small = (const char *const[]){NULL},
    .histograms = (const char *const[]){"latency_ns", "urgent_latency_ns", NULL},
    .state_size = sizeof(replay),
    .resolve = resolve,
    .set_up = set_up,
    .prepare = prepare,
    .iterate = iterate,
    .check = check,
    .tear_down = tear_down,
};
