/* Tasks that submit tasks, and tasks that wait for each other. */
#include "verify/scenarios/list.h"

#define NEEDS_NESTING (NEEDS_OUTSIDE_SUBMIT | NEEDS_NESTED_SUBMIT)

static void run_nested(void)
{
    job jobs[4];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    submit_job(&test, engine_choose(2) ? spawn_chain : spawn_children, choose_between(1, 3));
    (engine_choose(3) == 2 ? trial_await : trial_settle)(&test);
    trial_close(&test);
}
SCENARIO(nested, "tasks may submit tasks, and each of those runs exactly once", SCENARIO_SMALL,
         NEEDS_OUTSIDE_SUBMIT, PB_LACKS_NESTED_SUBMIT);

static void run_fan_out(void)
{
    job jobs[48];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    for (unsigned roots = choose_between(1, 3), share = 18 / roots; roots--;) {
        if (engine_choose(3) == 2)
            submit_job(&test, spawn_tree, choose_between(2, 3));
        else
            submit_job(&test, spawn_children, choose_between(2, share));
    }
    trial_settle(&test);
    trial_close(&test);
}
SCENARIO(fan_out, "children run exactly once while other workers take them", SCENARIO_MEDIUM,
         NEEDS_OUTSIDE_SUBMIT, PB_LACKS_NESTED_SUBMIT, .emphasis = 2);

/* The owner and two thieves reach for the same two or three children. */
static void run_two_thieves(void)
{
    job jobs[12];
    trial test = TRIAL(jobs, 3);
    trial_open(&test);
    for (unsigned rounds = choose_between(1, 3); rounds--;) {
        submit_job(&test, spawn_children, engine_choose(4) == 3 ? 3 : 2);
        trial_settle(&test);
    }
    trial_close(&test);
}
SCENARIO(two_thieves, "of the workers that reach for a child, exactly one gets it", SCENARIO_MEDIUM,
         NEEDS_OUTSIDE_SUBMIT, PB_LACKS_NESTED_SUBMIT, .emphasis = 5);

static void run_wide_fan_out(void)
{
    static const unsigned counts[] = {36, 70, 140, 300, 1100};
    job jobs[1105];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    unsigned count = counts[engine_choose(LENGTH(counts))];
    for (unsigned parents = engine_choose(2) ? test.workers : 1, i = 0; i < parents; i++)
        submit_job(&test, spawn_children, count / parents);
    trial_settle(&test);
    trial_close(&test);
}
SCENARIO(wide_fan_out, "children run exactly once while a worker's queue fills or grows",
         SCENARIO_LARGE, NEEDS_OUTSIDE_SUBMIT, PB_LACKS_NESTED_SUBMIT);

/* ---- N tasks meet ---- */

enum { MOST_TURNED_BACK = 200 };

typedef struct meeting {
    tally arrived;
    atomic_uint turned_back;
} meeting;

/* `size` is the count of arrivals that completes this meeting. */
static void attend(job *self)
{
    meeting *place = self->owner->context;
    if (job_runs_in_submitter()) {
        bump(&place->turned_back);
        return;
    }
    engine_count(&place->arrived);
    engine_await(&place->arrived, self->size, "the other tasks to start");
}

/* A task that the pool runs in the submitter is as good as refused, so another takes its place. */
static void invite(trial *test, unsigned arrivals)
{
    meeting *place = test->context;
    for (;;) {
        unsigned before = peek(&place->turned_back);
        submit_job(test, attend, arrivals);
        if (peek(&place->turned_back) == before)
            return;
        if (before >= MOST_TURNED_BACK)
            broken(0, "submit runs every task itself, so tasks never run at once");
        engine_sleep(50 * before);
    }
}

static void run_meet(void)
{
    job jobs[24 + MOST_TURNED_BACK];
    meeting place = {0};
    trial test = TRIAL(jobs, choose_workers(2));
    test.context = &place;
    trial_open(&test);
    for (unsigned round = 1, rounds = choose_between(1, 2); round <= rounds; round++) {
        submit_jobs(&test, engine_choose(4));
        if (engine_choose(2))
            trial_settle(&test);
        maybe_rest();
        for (unsigned i = 0; i < test.workers; i++)
            invite(&test, round * test.workers);
        trial_settle(&test);
    }
    trial_close(&test);
}
SCENARIO(meet, "N tasks can run at once on N workers", SCENARIO_MEDIUM,
         NEEDS_OUTSIDE_SUBMIT | NEEDS_EVERY_TASK, PB_LACKS_PARALLELISM, .emphasis = 1);

/* A worker that ends a task takes several attendees in one batch, while the others run what is
 * behind those, and fall asleep. */
static void run_queued_meet(void)
{
    job jobs[16 + MOST_TURNED_BACK];
    meeting place = {0};
    trial test = TRIAL(jobs, choose_workers(2));
    test.context = &place;
    trial_open(&test);
    trial_hold(&test);
    engine_linger(&test.started, test.workers);
    for (unsigned i = 0; i < test.workers; i++)
        invite(&test, test.workers);
    submit_jobs(&test, choose_between(1, 4));
    trial_release(&test);
    trial_settle(&test);
    trial_close(&test);
}
SCENARIO(queued_meet, "N tasks that queued behind busy workers can then run at once",
         SCENARIO_MEDIUM, NEEDS_OUTSIDE_SUBMIT | NEEDS_EVERY_TASK, PB_LACKS_PARALLELISM,
         .emphasis = 1);

static void spawn_attendees(job *self)
{
    for (unsigned i = 0; i < self->size; i++)
        spawn_job(self->owner, attend, self->owner->workers);
    engine_count(&self->owner->gate);
}

/* Thieves take several children at once, and must pass the spare ones on. */
static void run_children_meet(void)
{
    job jobs[16 + MOST_TURNED_BACK];
    meeting place = {0};
    trial test = TRIAL(jobs, choose_workers(2));
    test.context = &place;
    trial_open(&test);
    maybe_rest();
    submit_job(&test, spawn_attendees, test.workers);
    engine_await(&test.gate, 1, "a task to spawn its children");
    for (unsigned missing = peek(&place.turned_back); missing--;)
        invite(&test, test.workers);
    trial_settle(&test);
    trial_close(&test);
}
SCENARIO(children_meet, "N children of a task can run at once on N workers", SCENARIO_MEDIUM,
         NEEDS_NESTING | NEEDS_BLOCK_ON_CHILD | NEEDS_EVERY_TASK, PB_LACKS_PARALLELISM,
         .emphasis = 1);

/* ---- A task blocks on its child ---- */

static void signal_parent(job *self) { engine_count(&((tally *)self->owner->context)[self->size]); }

/* `size` is twice the number of its tally, plus one for a second child. */
static void block_on_children(job *self)
{
    unsigned own = self->size / 2, children = 1 + self->size % 2;
    for (unsigned i = 0; i < children; i++)
        spawn_job(self->owner, signal_parent, own);
    engine_await(&((tally *)self->owner->context)[own], children, "its child to run");
}

static void run_block_on_child(void)
{
    job jobs[12];
    tally signals[3] = {0};
    trial test = TRIAL(jobs, choose_workers(2));
    test.context = signals;
    trial_open(&test);
    submit_jobs(&test, engine_choose(3));
    maybe_rest();
    for (unsigned parents = choose_between(1, test.workers - 1); parents--;)
        submit_job(&test, block_on_children, 2 * parents + engine_choose(2));
    trial_settle(&test);
    trial_close(&test);
}
SCENARIO(block_on_child, "a task may block until its child has run, while a worker is free",
         SCENARIO_MEDIUM, NEEDS_NESTING | NEEDS_PARALLELISM | NEEDS_EVERY_TASK,
         PB_LACKS_BLOCK_ON_CHILD, .emphasis = 1);

/* ---- A slot is monopolised ----
 *
 * A pool that runs the newest child first promises the oldest no turn. So this first learns whether
 * one worker takes queued children in order, and only then holds the pool to it. */

enum { QUICK_ROUNDS = 1000, MOST_ROUNDS = 1100 };

typedef struct relay {
    atomic_uint in_order; /* the probes that have run, for as long as they did so in order */
    job *_Atomic waiting;
} relay;

static _Thread_local unsigned rounds_on_this_thread;

static void note_order(job *self)
{
    relay *state = self->owner->context;
    if (!job_runs_in_submitter() && peek(&state->in_order) == self->size)
        bump(&state->in_order);
}

/* The last child may take a slot in front of the queue, so its place says nothing. */
static void spawn_probes(job *self)
{
    for (unsigned i = 0; i < 4; i++)
        spawn_job(self->owner, i < 3 ? note_order : NULL, i);
}

static void pass_baton(job *self)
{
    relay *state = self->owner->context;
    job *waiting = atomic_load_explicit(&state->waiting, memory_order_relaxed);
    rounds_on_this_thread = self->size ? rounds_on_this_thread + 1 : 0;
    if (job_runs_in_submitter() || !waiting || peek(&waiting->state) != JOB_WAITING ||
        rounds_on_this_thread != self->size)
        return;
    if (self->size == MOST_ROUNDS)
        broken(0, "queued task %u got no turn while tasks respawned each other %u times",
               job_number(waiting), MOST_ROUNDS);
    if (self->size >= QUICK_ROUNDS)
        engine_sleep(2000); /* for a pool that gives turns by the clock */
    spawn_job(self->owner, pass_baton, self->size + 1);
}

static void start_relay(job *self)
{
    relay *state = self->owner->context;
    if (self->size)
        spawn_job(self->owner, pass_baton, 0);
    atomic_store_explicit(&state->waiting, spawn_job(self->owner, NULL, 0), memory_order_relaxed);
    if (!self->size)
        spawn_job(self->owner, pass_baton, 0);
}

static void run_fair_turn(void)
{
    job jobs[MOST_ROUNDS + 16];
    relay state = {0};
    trial test = TRIAL(jobs, 1);
    test.context = &state;
    trial_open(&test);
    submit_job(&test, spawn_probes, 0);
    trial_settle(&test);
    if (peek(&state.in_order) == 3 && test.workers == 1) {
        submit_job(&test, start_relay, engine_choose(2));
        trial_settle(&test);
    }
    trial_close(&test);
}
SCENARIO(fair_turn, "tasks that respawn each other do not starve a first-in first-out queue",
         SCENARIO_LARGE, NEEDS_NESTING | NEEDS_WORKER_LIMIT);
