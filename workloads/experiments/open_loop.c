#include "experiments/open_loop.h"

#include "kit/clock.h"
#include "kit/submit.h"
#include "kit/tally.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/prctl.h>

enum { PAGE_BYTES = 4096 };

static _Thread_local bool offering;

int64_t open_loop_now_ns(const open_loop *loop) { return clock_now_ns() - loop->origin_ns; }

/* Touches each page, so that the memory is resident as a real request's would be. */
static void *new_payload(size_t bytes)
{
    char *payload = malloc(bytes);
    for (size_t at = 0; payload && at < bytes; at += PAGE_BYTES)
        ((volatile char *)payload)[at] = 1;
    return payload;
}

/* Only a task's first end frees the payload, so that a second one is reported and is no crash. */
static void count_end(open_task *task, _Atomic(unsigned char) *count)
{
    if (atomic_fetch_add_explicit(count, 1, memory_order_relaxed) == 0 && task->payload) {
        free(task->payload);
        task->payload = NULL;
    }
    tally_tick();
}

static void run_task(void *arg)
{
    open_task *task = arg;
    open_loop *loop = task->loop;
    if (offering) /* relaxed, pairing with nothing: read once the pool is idle */
        atomic_fetch_add_explicit(&loop->ran_in_caller, 1, memory_order_relaxed);
    task->start_ns = open_loop_now_ns(loop);
    loop->serve(loop, (size_t)(task - loop->tasks));
    task->end_ns = open_loop_now_ns(loop);
    count_end(task, &task->runs);
}

static void drop_task(void *context, pb_task_fn fn, void *arg)
{
    (void)context;
    (void)fn;
    open_task *task = arg;
    count_end(task, &task->drops);
}

/* Asking any other pool for its drops could cost it an allocation a task. */
pb_config open_loop_config(const workload_run *run)
{
    return (pb_config){.on_discard =
                           run->promises.traits & PB_TRAIT_DROPS_TASKS ? drop_task : NULL};
}

void open_loop_reset(open_loop *loop)
{
    for (size_t i = 0; i < loop->count; i++) {
        open_task *task = &loop->tasks[i];
        *task = (open_task){.due_ns = task->due_ns, .priority = task->priority, .loop = loop};
    }
    atomic_init(&loop->ran_in_caller, 0);
    atomic_init(&loop->fault, PB_OK);
}

static pb_status submit(open_loop *loop, open_task *task)
{
    if (loop->payload_bytes && !(task->payload = new_payload(loop->payload_bytes)))
        return PB_NO_MEMORY;
    if (task->priority == 0)
        return pb_submit(loop->pool, run_task, task);
    return pb_submit_with(loop->pool, run_task, task,
                          (pb_submit_options){.priority = task->priority});
}

static void offer(open_loop *loop, open_task *task)
{
    task->offered = true;
    task->offered_ns = open_loop_now_ns(loop);

    offering = true;
    pb_status status = submit(loop, task);
    offering = false;
    if (status == PB_OK)
        return;

    task->refused = true;
    free(task->payload);
    task->payload = NULL;
    if (!submit_is_shortage(status)) /* relaxed, pairing with nothing: read once the pool is idle */
        atomic_store_explicit(&loop->fault, status, memory_order_relaxed);
}

void open_loop_run(open_loop *loop, pb_pool *pool)
{
    /* By default the kernel may end a sleep 50 us late, which would count as latency. */
    int slack_ns = prctl(PR_GET_TIMERSLACK);
    prctl(PR_SET_TIMERSLACK, 1UL);

    loop->pool = pool;
    loop->origin_ns = clock_now_ns();
    for (size_t i = 0; i < loop->count; i++) {
        int64_t due_ns = loop->tasks[i].due_ns;
        if (open_loop_now_ns(loop) < due_ns)
            clock_sleep_until(loop->origin_ns + due_ns);
        offer(loop, &loop->tasks[i]);
    }
    prctl(PR_SET_TIMERSLACK, (unsigned long)slack_ns);
    pb_wait_idle(pool);
}

typedef struct fates {
    uint64_t completed, refused, dropped;
} fates;

static fates count_fates(const open_loop *loop, workload_run *run)
{
    fates total = {0};
    for (size_t i = 0; i < loop->count; i++) {
        const open_task *task = &loop->tasks[i];
        unsigned runs = atomic_load_explicit(&task->runs, memory_order_relaxed);
        unsigned drops = atomic_load_explicit(&task->drops, memory_order_relaxed);
        if (runs + drops + task->refused != task->offered)
            answer_give_verdict(&run->answer, ANSWER_WRONG,
                                "task %zu was %s, ran %u times and was dropped %u times", i,
                                task->refused ? "refused" : "accepted", runs, drops);
        total.completed += runs;
        total.refused += task->refused;
        total.dropped += drops;
    }
    pb_status fault = atomic_load_explicit(&loop->fault, memory_order_relaxed);
    if (fault != PB_OK)
        answer_give_verdict(&run->answer, ANSWER_WRONG, "a live pool refused a task: %s",
                            pb_status_text(fault));
    return total;
}

static void record_span(histogram *into, int64_t from_ns, int64_t to_ns)
{
    if (into)
        histogram_record(into, to_ns > from_ns ? (uint64_t)(to_ns - from_ns) : 0);
}

static bool ran(const open_task *task)
{
    return atomic_load_explicit(&task->runs, memory_order_relaxed) > 0;
}

static void record_times(const open_loop *loop, workload_answer *answer)
{
    histogram *latency = answer_histogram_named(answer, "latency_ns");
    histogram *wait = answer_histogram_named(answer, "wait_ns");
    histogram *service = answer_histogram_named(answer, "service_ns");
    histogram *lateness = answer_histogram_named(answer, "lateness_ns");
    for (const open_task *task = loop->tasks; task < loop->tasks + loop->count; task++) {
        if (task->offered)
            record_span(lateness, task->due_ns, task->offered_ns);
        if (!ran(task))
            continue;
        record_span(latency, task->due_ns, task->end_ns);
        record_span(wait, task->due_ns, task->start_ns);
        record_span(service, task->start_ns, task->end_ns);
    }
}

static void record_by_priority(const open_loop *loop, workload_answer *answer)
{
    int lowest = INT_MAX, highest = INT_MIN;
    for (const open_task *task = loop->tasks; task < loop->tasks + loop->count; task++) {
        lowest = task->priority < lowest ? task->priority : lowest;
        highest = task->priority > highest ? task->priority : highest;
    }
    if (lowest >= highest)
        return;
    histogram *urgent = answer_histogram_named(answer, "urgent_latency_ns");
    histogram *other = answer_histogram_named(answer, "other_latency_ns");
    for (const open_task *task = loop->tasks; task < loop->tasks + loop->count; task++)
        if (ran(task))
            record_span(task->priority == highest ? urgent : other, task->due_ns, task->end_ns);
}

void open_loop_check(const open_loop *loop, workload_run *run)
{
    workload_answer *answer = &run->answer;
    fates total = count_fates(loop, run);
    answer->tasks = answer->result = total.completed;
    answer->rejected = total.refused;
    answer->busy_threads = run->factory.workers + 1;
    answer_add_metric(answer, "completed", (double)total.completed);
    answer_add_metric(answer, "refused", (double)total.refused);
    answer_add_metric(answer, "dropped", (double)total.dropped);
    answer_add_metric(answer, "ran_in_caller",
                      (double)atomic_load_explicit(&loop->ran_in_caller, memory_order_relaxed));
    record_times(loop, answer);
    record_by_priority(loop, answer);
}
