/* Several outside threads on one pool, and several pools. */
#include "verify/scenarios/list.h"

enum { MOST_CLIENTS = 3, MOST_SHARE = 3 };

typedef struct client {
    trial *test;
    unsigned submits;
    bool waits;
} client;

static void act_as_client(void *arg)
{
    client *self = arg;
    job *own[MOST_SHARE];
    unsigned count = self->submits;
    for (unsigned i = 0; i < count; i++)
        own[i] = submit_job(self->test, NULL, 0);
    if (!self->waits)
        return;
    if (!count) {
        trial_settle(self->test);
        return;
    }
    engine_note("calls wait_idle", 0);
    pb_wait_idle(self->test->pool);
    for (unsigned i = 0; i < count; i++)
        job_expect_over(own[i], "wait_idle returned");
}

/* This thread is the first client. */
static void serve_clients(trial *test, bool submit, bool wait)
{
    client clients[MOST_CLIENTS] = {0};
    engine_thread *threads[MOST_CLIENTS];
    unsigned count = choose_between(2, MOST_CLIENTS);
    for (unsigned i = 0; i < count; i++)
        clients[i] = (client){test, submit ? choose_between(1, MOST_SHARE) : 0, wait};
    for (unsigned i = 1; i < count; i++)
        threads[i] = engine_start_thread(act_as_client, &clients[i]);
    act_as_client(&clients[0]);
    for (unsigned i = 1; i < count; i++)
        engine_join_thread(threads[i]);
}

static void run_many_producers(void)
{
    job jobs[2 * MOST_CLIENTS * MOST_SHARE];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    /* A second wave finds whatever the pool kept for the threads of the first. */
    for (unsigned waves = engine_choose(4) == 3 ? 2 : 1; waves--;)
        serve_clients(&test, true, false);
    (engine_choose(2) ? trial_await : trial_settle)(&test);
    trial_close(&test);
}
SCENARIO(many_producers, "any thread may submit, several at once", SCENARIO_MEDIUM,
         NEEDS_OUTSIDE_SUBMIT, PB_LACKS_MANY_PRODUCERS);

static void take_a_while(job *self) { engine_linger(&self->owner->gate, 1); }

static void run_many_waiters(void)
{
    job jobs[2];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    for (unsigned count = choose_between(1, LENGTH(jobs)); count--;)
        submit_job(&test, engine_choose(2) ? take_a_while : NULL, 0);
    serve_clients(&test, false, true);
    trial_close(&test);
}
SCENARIO(many_waiters, "several threads may wait for idle at once", SCENARIO_MEDIUM,
         NEEDS_OUTSIDE_SUBMIT | NEEDS_OWN_WAIT, PB_LACKS_MANY_WAITERS);

static void run_waiting_producers(void)
{
    job jobs[MOST_CLIENTS * MOST_SHARE];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    serve_clients(&test, true, true);
    trial_close(&test);
}
SCENARIO(waiting_producers, "a thread may wait for its tasks while others submit and wait",
         SCENARIO_MEDIUM, NEEDS_OUTSIDE_SUBMIT | NEEDS_OWN_WAIT | NEEDS_MANY_PRODUCERS,
         PB_LACKS_MANY_WAITERS);

/* To the other pool this worker is an outside thread. */
static void submit_to_other_pool(job *self) { submit_job(self->owner->context, NULL, 0); }

static void run_two_pools(void)
{
    job first_jobs[6], second_jobs[6];
    trial pools[] = {TRIAL(first_jobs, choose_between(1, 2)),
                     TRIAL(second_jobs, choose_between(1, 2))};
    trial_open(&pools[0]);
    submit_jobs(&pools[0], engine_choose(2));
    trial_open(&pools[1]);
    submit_jobs(&pools[1], engine_choose(2));

    unsigned first_to_go = engine_choose(2);
    trial *going = &pools[first_to_go], *staying = &pools[!first_to_go];
    going->context = staying;
    if (engine_choose(2) && promised(PB_LACKS_NESTED_SUBMIT | PB_LACKS_MANY_PRODUCERS) &&
        promised(PB_LACKS_PARALLELISM)) {
        submit_job(going, submit_to_other_pool, 0);
        trial_settle(going);
    }
    submit_jobs(staying, engine_choose(2));
    trial_destroy(going);
    maybe_rest();
    submit_jobs(staying, choose_between(1, 2));
    trial_settle(staying);
    trial_close(staying);
}
SCENARIO(two_pools, "pools are independent of each other", SCENARIO_MEDIUM, NEEDS_OUTSIDE_SUBMIT,
         PB_LACKS_MANY_POOLS);
