#include "verify/scenarios/trial.h"

#include "verify/protocol.h"

#include <stdarg.h>
#include <stdio.h>

#define RETRY_MICROSECONDS 50

static _Thread_local trial *running_for;
static _Thread_local bool submitting, started_in_submit;

void broken(unsigned waiver, const char *format, ...)
{
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    engine_broken(waiver, message);
}

unsigned choose_workers(unsigned least)
{
    return choose_between(least, offered(NEEDS_REAL_THREADS) ? 4 : 3);
}

void maybe_rest(void)
{
    static const unsigned microseconds[] = {0, 0, 0, 0, 100, 100, 1000, 3000};
    unsigned rest = microseconds[engine_choose(LENGTH(microseconds))];
    if (rest == 3000 && engine_choose(8) == 7)
        rest = 60000;
    if (rest)
        engine_sleep(rest);
}

/* ---- Tasks ---- */

unsigned job_number(const job *task) { return (unsigned)(task - task->owner->jobs) + 1; }

job *job_new(trial *test, job_body *body, unsigned size)
{
    unsigned number = bump(&test->used);
    if (number > test->capacity)
        protocol_unchecked("a scenario has no room for its tasks, which is a fault in poolbench");
    job *task = &test->jobs[number - 1];
    task->body = body;
    task->size = size;
    submitter_writes_input(&task->data, number);
    return task;
}

static void leave_waiting(job *task, job_state next)
{
    static const char *const events[] = {[JOB_RUNNING] = "ran",
                                         [JOB_DONE] = "ran",
                                         [JOB_DISCARDED] = "was discarded",
                                         [JOB_REFUSED] = "was refused"};
    job_state past = atomic_exchange_explicit(&task->state, next, memory_order_relaxed);
    if (past == JOB_WAITING)
        return;
    if (next == JOB_RUNNING && past <= JOB_DONE)
        broken(0, "task %u ran twice", job_number(task));
    broken(0, "task %u %s, and then %s", job_number(task), events[past], events[next]);
}

/* The last that a task touches of its trial, which may then be gone. */
static void finish(trial *test)
{
    if (!promised(PB_LACKS_DRAIN))
        task_announces_end(&test->ended);
    engine_count(&test->finished);
}

static void count_running_thread(trial *test)
{
    unsigned running = bump(&test->running_threads);
    if (running > test->workers && promised(PB_LACKS_WORKER_LIMIT) && !test->may_exceed_limit)
        broken(PB_LACKS_WORKER_LIMIT, "%u threads run tasks at once in a pool of %u", running,
               test->workers);
}

static void perform(job *task, unsigned parity)
{
    if (!task)
        broken(0, "a task was called with a null argument");
    trial *test = task->owner, *outer = running_for;
    unsigned number = job_number(task);
    if (number % 2 != parity)
        broken(0, "the argument of task %u was passed to another task's function", number);
    engine_note("runs task %u", number);
    leave_waiting(task, JOB_RUNNING);
    if (!task_reads_input(&task->data, number))
        broken(0, "task %u does not see what its submitter wrote", number);

    running_for = test;
    if (outer != test)
        count_running_thread(test);
    engine_count(&test->started);
    started_in_submit = submitting;
    if (task->body)
        task->body(task);
    task_writes_result(&task->data, number);
    if (outer != test)
        atomic_fetch_sub_explicit(&test->running_threads, 1, memory_order_relaxed);
    running_for = outer;

    atomic_store_explicit(&task->state, JOB_DONE, memory_order_relaxed);
    finish(test);
}

/* Two functions, so that a slot that is read while half written shows. */
static void run_even_task(void *task) { perform(task, 0); }
static void run_odd_task(void *task) { perform(task, 1); }

pb_task_fn job_entry(const job *task)
{
    return job_number(task) % 2 ? run_odd_task : run_even_task;
}

bool job_runs_in_submitter(void) { return started_in_submit; }

static void discard(void *context, pb_task_fn fn, void *arg)
{
    trial *test = context;
    if (fn != run_even_task && fn != run_odd_task)
        broken(0, "the discard callback was given a function that was never submitted");
    if (!test->may_discard && !(subject.promises.traits & PB_TRAIT_DROPS_TASKS))
        broken(0, "task %u was discarded, though nothing cancelled it", job_number(arg));
    engine_note("discards task %u", job_number(arg));
    leave_waiting(arg, JOB_DISCARDED);
    finish(test);
}

void job_expect_over(job *task, const char *event)
{
    unsigned number = job_number(task);
    job_state state = peek(&task->state);
    if (state == JOB_WAITING)
        broken(0, "%s, but task %u has not run", event, number);
    if (state == JOB_RUNNING)
        broken(0, "%s while task %u was still running", event, number);
    if (state == JOB_DONE && !waiter_reads_result(&task->data, number))
        broken(0, "%s, but what task %u wrote is not visible", event, number);
}

/* ---- Submitting ---- */

static pb_status submit_once(job *task, const pb_submit_options *options)
{
    pb_pool *pool = task->owner->pool;
    bool outer = submitting;
    engine_note("submits task %u", job_number(task));
    submitting = true;
    pb_status status = options ? pb_submit_with(pool, job_entry(task), task, *options)
                               : pb_submit(pool, job_entry(task), task);
    submitting = outer;
    if (status != PB_OK)
        engine_note("is refused task %u", job_number(task));
    return status;
}

pb_status job_offer(job *task, const pb_submit_options *options)
{
    pb_status status = submit_once(task, options);
    if (status != PB_OK) {
        leave_waiting(task, JOB_REFUSED);
        finish(task->owner);
    }
    return status;
}

/* Whether the task was taken. A refusal is no fault, but a pool that is not stopped may not say so,
 * and one that drains still takes children. */
static bool is_taken(job *task)
{
    pb_status status = submit_once(task, NULL);
    if (status == PB_STOPPED && !task->owner->may_discard)
        broken(0, "task %u was refused as PB_STOPPED, though the pool still had to take it",
               job_number(task));
    if (status != PB_OK && peek(&task->state) != JOB_WAITING)
        broken(0, "task %u ran, though submit refused it", job_number(task));
    return status == PB_OK;
}

job *submit_job(trial *test, job_body *body, unsigned size)
{
    job *task = job_new(test, body, size);
    while (!is_taken(task))
        engine_sleep(RETRY_MICROSECONDS);
    return task;
}

void submit_jobs(trial *test, unsigned count)
{
    for (unsigned i = 0; i < count && has_time(i); i++)
        submit_job(test, NULL, 0);
}

job *spawn_job(trial *test, job_body *body, unsigned size)
{
    job *task = job_new(test, body, size);
    if (!is_taken(task)) {
        bool outer = submitting;
        submitting = true;
        job_entry(task)(task);
        submitting = outer;
    }
    return task;
}

void spawn_children(job *self)
{
    for (unsigned i = 0; i < self->size && has_time(i); i++)
        spawn_job(self->owner, NULL, 0);
}

void spawn_chain(job *self)
{
    if (self->size)
        spawn_job(self->owner, spawn_chain, self->size - 1);
}

void spawn_tree(job *self)
{
    for (unsigned i = 0; self->size && i < 2; i++)
        spawn_job(self->owner, spawn_tree, self->size - 1);
}

/* ---- The pool ---- */

bool trial_try_open(trial *test)
{
    for (job *task = test->jobs; task < test->jobs + test->capacity; task++) {
        task->data = (payload){0};
        task->owner = test;
        atomic_init(&task->state, JOB_WAITING);
    }
    /* One set of threads for the whole process can have only one size. */
    if (!promised(PB_LACKS_MANY_POOLS) && subject.promises.traits & PB_TRAIT_THREADS_OUTLIVE)
        test->workers = 2;
    test->config.workers = test->workers;
    test->config.on_discard = discard;
    test->config.context = test;
    engine_note("creates a pool of %u", test->workers);
    return pb_pool_create_from(&test->pool, &subject.backend, subject.options, &test->config) ==
           PB_OK;
}

void trial_open(trial *test)
{
    if (!trial_try_open(test))
        broken(0, "a pool of %u could not be created, though no call failed", test->workers);
}

static void expect_all_over(trial *test, const char *event)
{
    for (unsigned i = 0; i < peek(&test->used); i++)
        job_expect_over(&test->jobs[i], event);
}

static void await_finished(trial *test)
{
    for (unsigned count = 0; count != peek(&test->used);) {
        count = peek(&test->used);
        engine_await(&test->finished, count, "the accepted tasks to run");
    }
}

void trial_await(trial *test)
{
    /* The waiter may be the pool's one worker, or the pool may run tasks only for a waiter. */
    bool needs_waiter = test->workers == 1 || !promised(PB_LACKS_PARALLELISM);
    if (needs_waiter && offered(NEEDS_OWN_WAIT))
        trial_settle(test);
    else
        await_finished(test);
}

void trial_settle(trial *test)
{
    if (!offered(NEEDS_OWN_WAIT)) {
        await_finished(test);
        return;
    }
    engine_note("calls wait_idle", 0);
    pb_wait_idle(test->pool);
    expect_all_over(test, "wait_idle returned");
}

void trial_destroy(trial *test)
{
    if (!promised(PB_LACKS_DRAIN)) {
        trial_settle(test);
        waiter_learns_of_ends(&test->ended);
    }
    engine_note("calls destroy", 0);
    pb_pool_destroy(test->pool);
    expect_all_over(test, "destroy returned");
    await_finished(test);
}

void trial_close(trial *test)
{
    trial_destroy(test);
    if (!(subject.promises.traits & PB_TRAIT_THREADS_OUTLIVE))
        engine_check_leftovers();
}

static void wait_at_gate(job *self)
{
    if (!job_runs_in_submitter())
        engine_linger(&self->owner->gate, 1);
}

void trial_hold(trial *test)
{
    for (unsigned i = 0; i < test->workers; i++)
        job_offer(job_new(test, wait_at_gate, 0), NULL);
}

void trial_release(trial *test) { engine_count(&test->gate); }
