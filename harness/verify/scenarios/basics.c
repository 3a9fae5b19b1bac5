/* One thread submits, waits and destroys. */
#include "verify/scenarios/list.h"

static void run_create_destroy(void)
{
    job jobs[1];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    maybe_rest();
    trial_close(&test);
}
SCENARIO(create_destroy, "an idle pool can be destroyed, and leaves no thread or memory behind",
         SCENARIO_SMALL);

static void run_exactly_once(void)
{
    job jobs[3];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    submit_jobs(&test, choose_between(1, LENGTH(jobs)));
    trial_await(&test);
    trial_close(&test);
}
SCENARIO(exactly_once, "every accepted task runs exactly once, and sees its submitter's writes",
         SCENARIO_SMALL, NEEDS_OUTSIDE_SUBMIT);

static void run_wait_idle(void)
{
    job jobs[4];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    for (unsigned rounds = choose_between(1, 2); rounds--;) {
        submit_jobs(&test, (1 + engine_choose(3)) % 3);
        trial_settle(&test);
    }
    trial_close(&test);
}
SCENARIO(wait_idle, "wait_idle returns once every task is over, and the waiter sees their writes",
         SCENARIO_SMALL, NEEDS_OUTSIDE_SUBMIT | NEEDS_OWN_WAIT);

static void run_reuse(void)
{
    job jobs[15];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    for (unsigned rounds = choose_between(2, 5); rounds--;) {
        submit_jobs(&test, choose_between(1, 3));
        (engine_choose(2) ? trial_await : trial_settle)(&test);
        maybe_rest();
    }
    trial_close(&test);
}
SCENARIO(reuse, "a pool that has been idle runs new tasks", SCENARIO_MEDIUM, NEEDS_OUTSIDE_SUBMIT,
         .emphasis = 1);

/* The first tasks move a ring's head, so that the backlog wraps round before the ring grows. */
static void queue_backlog(trial *test, unsigned count)
{
    trial_open(test);
    submit_jobs(test, engine_choose(4));
    if (engine_choose(4) != 3)
        trial_hold(test);
    submit_jobs(test, count);
    trial_release(test);
    trial_settle(test);
    trial_close(test);
}

static void run_backlog(void)
{
    job jobs[28];
    trial test = TRIAL(jobs, choose_workers(1));
    queue_backlog(&test, choose_between(3, 20));
}
SCENARIO(backlog, "tasks that queue behind busy workers all run", SCENARIO_MEDIUM,
         NEEDS_OUTSIDE_SUBMIT);

static void run_long_backlog(void)
{
    static const unsigned counts[] = {40, 70, 140, 300, 1100};
    job jobs[1108];
    trial test = TRIAL(jobs, choose_workers(1));
    queue_backlog(&test, counts[engine_choose(LENGTH(counts))]);
}
SCENARIO(long_backlog, "a queue that fills or grows loses and repeats nothing", SCENARIO_LARGE,
         NEEDS_OUTSIDE_SUBMIT);

/* Each round fits any queue, so that the indices go round and round. */
static void run_long_life(void)
{
    job jobs[720];
    trial test = TRIAL(jobs, choose_workers(1));
    unsigned burst = choose_between(1, 6), total = engine_choose(2) ? 700 : 300;
    bool nests = engine_choose(2) && promised(PB_LACKS_NESTED_SUBMIT);
    trial_open(&test);
    for (unsigned planned = 0; planned < total && has_time(planned); planned += burst + nests) {
        if (nests)
            submit_job(&test, spawn_children, burst);
        else
            submit_jobs(&test, burst);
        engine_linger(&test.finished, planned + nests * (burst + 1));
    }
    trial_settle(&test);
    trial_close(&test);
}
SCENARIO(long_life, "a pool still works after its indices have wrapped", SCENARIO_LARGE,
         NEEDS_OUTSIDE_SUBMIT);

/* One deep backlog, then batches until a 16-bit index has wrapped, if the pool is quick enough. */
static void run_flood(void)
{
    enum { BACKLOG = 4200, BATCH = 200, TASKS = 67000 };
    job jobs[TASKS + BATCH + 1];
    trial test = TRIAL(jobs, choose_workers(1));
    bool nests = engine_choose(2) && promised(PB_LACKS_NESTED_SUBMIT);
    trial_open(&test);
    trial_hold(&test);
    submit_jobs(&test, BACKLOG);
    trial_release(&test);
    while (peek(&test.used) < TASKS && has_time(TASKS)) {
        if (nests)
            submit_job(&test, spawn_children, BATCH);
        else
            submit_jobs(&test, BATCH);
        trial_await(&test);
    }
    trial_settle(&test);
    trial_close(&test);
}
SCENARIO(flood, "tens of thousands of tasks each run exactly once", SCENARIO_LARGE,
         NEEDS_OUTSIDE_SUBMIT | NEEDS_REAL_THREADS);

/* Stays until one thread too many has come, or none will. */
static void wait_for_one_too_many(job *self)
{
    engine_linger(&self->owner->started, self->size + self->owner->workers + 1);
}

static void run_worker_limit(void)
{
    job jobs[9];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    unsigned earlier = engine_choose(3);
    submit_jobs(&test, earlier);
    trial_await(&test);
    for (unsigned count = test.workers + choose_between(1, 3); count--;)
        submit_job(&test, wait_for_one_too_many, earlier);
    trial_settle(&test);
    trial_close(&test);
}
SCENARIO(worker_limit, "at most N threads run tasks at any moment", SCENARIO_MEDIUM,
         NEEDS_OUTSIDE_SUBMIT, PB_LACKS_WORKER_LIMIT);
