/* Destroy and shutdown with work in hand, failing calls, and fork. */
#include "verify/scenarios/list.h"

static void run_destroy_backlog(void)
{
    job jobs[12];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    bool is_long = engine_choose(4) == 3;
    if (is_long)
        trial_hold(&test);
    submit_jobs(&test, choose_between(1, is_long ? 8 : 3));
    trial_close(&test);
}
SCENARIO(destroy_backlog, "destroy runs every accepted task", SCENARIO_MEDIUM, NEEDS_OUTSIDE_SUBMIT,
         PB_LACKS_DRAIN);

/* Gives destroy the time to let the idle workers go. */
static void spawn_late(job *self)
{
    engine_linger(&self->owner->gate, 1);
    spawn_children(self);
}

static void run_destroy_spawning(void)
{
    static job_body *const bodies[] = {spawn_chain, spawn_children, spawn_late, spawn_tree};
    job jobs[14];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    for (unsigned roots = choose_between(1, 2); roots--;)
        submit_job(&test, bodies[engine_choose(LENGTH(bodies))], choose_between(1, 2));
    trial_close(&test);
}
SCENARIO(destroy_spawning, "destroy runs the children of running tasks", SCENARIO_MEDIUM,
         NEEDS_OUTSIDE_SUBMIT | NEEDS_NESTED_SUBMIT, PB_LACKS_DRAIN);

static void offer_two(void *test)
{
    job_offer(job_new(test, NULL, 0), NULL);
    job_offer(job_new(test, NULL, 0), NULL);
}

static void run_shutdown(void)
{
    job jobs[16];
    trial test = TRIAL(jobs, choose_workers(1));
    pb_shutdown_mode mode = engine_choose(2) ? PB_CANCEL : PB_DRAIN;
    test.may_discard = mode == PB_CANCEL;
    test.config.count_tasks = offered(NEEDS_LIBRARY) && engine_choose(4) == 3;
    trial_open(&test);
    for (unsigned count = engine_choose(4); count--;)
        submit_job(&test, spawn_children, promised(PB_LACKS_NESTED_SUBMIT) ? engine_choose(3) : 0);
    bool races = engine_choose(2) && promised(PB_LACKS_MANY_PRODUCERS);
    engine_thread *producer = races ? engine_start_thread(offer_two, &test) : NULL;
    for (unsigned times = choose_between(1, 2); times--;) {
        engine_note(mode == PB_CANCEL ? "shuts down to cancel" : "shuts down to drain", 0);
        pb_pool_shutdown(test.pool, mode);
    }
    if (job_offer(job_new(&test, NULL, 0), NULL) == PB_OK)
        broken(0, "a task from outside was accepted after shutdown");
    if (producer)
        engine_join_thread(producer);
    if (engine_choose(2) && offered(NEEDS_OWN_WAIT))
        trial_settle(&test);
    trial_close(&test);
}
SCENARIO(shutdown,
         "after shutdown, outside tasks are refused and accepted ones run or are discarded",
         SCENARIO_MEDIUM, NEEDS_OUTSIDE_SUBMIT | NEEDS_OWN_SHUTDOWN | NEEDS_DRAIN);

/* ---- A call fails. The pool may give up, refuse a task, or go on with fewer workers. ---- */

static void offer_children(job *self)
{
    for (unsigned i = 0; i < self->size && has_time(i); i++)
        job_offer(job_new(self->owner, NULL, 0), NULL);
}

static void offer_jobs(trial *test, unsigned count, bool from_a_task)
{
    if (from_a_task && promised(PB_LACKS_NESTED_SUBMIT))
        job_offer(job_new(test, offer_children, count), NULL);
    else
        for (unsigned i = 0; i < count && has_time(i); i++)
            job_offer(job_new(test, NULL, 0), NULL);
}

static void end_after_failure(trial *test)
{
    if (offered(NEEDS_OWN_WAIT))
        trial_settle(test);
    trial_close(test);
}

static void survive_failure(engine_call call, unsigned nth)
{
    job jobs[8];
    trial test = TRIAL(jobs, choose_workers(1));
    engine_fail_call(call, nth);
    if (trial_try_open(&test)) {
        offer_jobs(&test, choose_between(1, 3), false);
        if (engine_choose(2))
            offer_jobs(&test, choose_between(1, 3), true);
        end_after_failure(&test);
    } else if (!engine_call_failed()) {
        broken(0, "the pool could not be created, though no call failed");
    } else if (!(subject.promises.traits & PB_TRAIT_THREADS_OUTLIVE)) {
        engine_check_leftovers();
    }
    engine_fail_call(call, 0);
}

static void run_thread_failure(void) { survive_failure(CALL_START_THREAD, choose_between(1, 4)); }
SCENARIO(thread_failure, "a thread that cannot start is a status, with no hang, loss or leak",
         SCENARIO_MEDIUM, NEEDS_OUTSIDE_SUBMIT | NEEDS_FAILURES, PB_LACKS_CLEAN_FAILURE);

static void run_allocation_failure(void)
{
    survive_failure(CALL_ALLOCATE, choose_between(1, engine_choose(2) ? 24 : 8));
}
SCENARIO(allocation_failure, "a failed allocation is a status, with no crash, loss or leak",
         SCENARIO_MEDIUM, NEEDS_OUTSIDE_SUBMIT | NEEDS_FAILURES, PB_LACKS_CLEAN_FAILURE);

static void run_growth_failure(void)
{
    static const unsigned counts[] = {20, 70, 300, 1100};
    job jobs[1108];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    trial_hold(&test);
    engine_fail_call(CALL_ALLOCATE, choose_between(1, 4));
    bool from_a_task = engine_choose(2);
    if (from_a_task)
        trial_release(&test);
    offer_jobs(&test, counts[engine_choose(LENGTH(counts))], from_a_task);
    trial_release(&test);
    end_after_failure(&test);
    engine_fail_call(CALL_ALLOCATE, 0);
}
SCENARIO(growth_failure, "a queue that cannot grow refuses the task, and keeps the others",
         SCENARIO_LARGE, NEEDS_OUTSIDE_SUBMIT | NEEDS_FAILURES, PB_LACKS_CLEAN_FAILURE);

static void run_fork(void)
{
    job jobs[4];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    submit_jobs(&test, 2);
    trial_settle(&test);
    engine_note("forks, and the child calls exit", 0);
    engine_fork_and_exit();
    submit_jobs(&test, 2);
    trial_settle(&test);
    trial_close(&test);
}
SCENARIO(fork, "a forked child can exit, and the parent's pool goes on", SCENARIO_LARGE,
         NEEDS_OUTSIDE_SUBMIT | NEEDS_FORK);
