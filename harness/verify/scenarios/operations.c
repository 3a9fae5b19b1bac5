/* The optional operations: enter, join, loops, submit_with, the library's groups, and the
 * workloads, which use them all. */
#include "verify/scenarios/list.h"

static void enter_with(trial *test, job_body *body, unsigned size)
{
    job *root = job_new(test, body, size);
    engine_note("calls enter", 0);
    pb_enter(test->pool, job_entry(root), root);
    job_expect_over(root, "enter returned");
}

/* The library runs a root that the pool refuses, and its own join or loop, in the caller. */
static void open_for_roots(trial *test)
{
    test->config.caller_enters = engine_choose(2);
    test->may_exceed_limit = !subject.backend.enter;
    trial_open(test);
}

static void run_enter(void)
{
    job jobs[14];
    trial test = TRIAL(jobs, choose_workers(1));
    open_for_roots(&test);
    bool nests = subject.backend.submit && promised(PB_LACKS_NESTED_SUBMIT);
    for (unsigned rounds = choose_between(1, 2); rounds--;) {
        job_body *spawn = engine_choose(3) == 2 ? spawn_tree : spawn_children;
        enter_with(&test, spawn, nests ? (1 + engine_choose(3)) % 3 : 0);
        trial_settle(&test);
        maybe_rest();
    }
    trial_close(&test);
}
SCENARIO(enter, "enter returns once its root has run, and the root's children run too",
         SCENARIO_MEDIUM, NEEDS_OWN_ENTER, .emphasis = 2);

/* Forks `size` deep. */
static void fork_halves(job *self)
{
    if (!self->size)
        return;
    job *left = job_new(self->owner, fork_halves, self->size - 1);
    job *right = job_new(self->owner, fork_halves, self->size - 1);
    engine_note("joins task %u and the next", job_number(left));
    pb_join(self->owner->pool, job_entry(left), left, job_entry(right), right);
    job_expect_over(left, "join returned");
    job_expect_over(right, "join returned");
}

/* Each join reuses the stack of the last, whose latch may still be in a thief's hands. */
static void fork_repeatedly(job *self)
{
    for (unsigned i = 0; i < self->size; i++)
        fork_halves(&(job){.owner = self->owner, .size = 1});
}

/* Only a built-in design is known to take joins and loops from outside. */
static void start_root(trial *test, job_body *body, unsigned size)
{
    if (offered(NEEDS_LIBRARY) && !test->config.caller_enters && engine_choose(3) == 2)
        body(&(job){.owner = test, .size = size});
    else
        enter_with(test, body, size);
}

static void run_join(void)
{
    job jobs[2 * 31];
    trial test = TRIAL(jobs, choose_workers(1));
    open_for_roots(&test);
    for (unsigned rounds = choose_between(1, 2); rounds--;) {
        maybe_rest();
        start_root(&test, engine_choose(2) ? fork_repeatedly : fork_halves, choose_between(1, 4));
    }
    trial_close(&test);
}
SCENARIO(join, "join runs each half exactly once, and returns when both have", SCENARIO_MEDIUM,
         NEEDS_JOIN | NEEDS_OWN_JOIN, .emphasis = 2);

static void meet_other_half(job *self)
{
    engine_await(&self->owner->gate, self->size, "the other half of a join to start");
}

static void fork_to_meet(job *self);

/* The thief of the first join forks in turn, and only the worker that waits for it may be free. */
static void arrive_as_half(job *self)
{
    engine_count(&self->owner->gate);
    if (self->size % 2)
        fork_to_meet(&(job){.owner = self->owner, .size = self->size + 1});
}

/* `size` counts the halves that have arrived once this join's has. */
static void fork_to_meet(job *self)
{
    engine_sleep(*(unsigned *)self->owner->context);
    job *left = job_new(self->owner, meet_other_half, self->size);
    job *right = job_new(self->owner, arrive_as_half, self->size);
    pb_join(self->owner->pool, job_entry(left), left, job_entry(right), right);
    job_expect_over(right, "join returned");
}

static void run_halves_meet(void)
{
    job jobs[2 * 5];
    unsigned microseconds_before_forks = 100 * engine_choose(4);
    trial test = TRIAL(jobs, choose_workers(2));
    test.context = &microseconds_before_forks;
    open_for_roots(&test);
    for (unsigned round = 0, rounds = choose_between(1, 2); round < rounds; round++)
        start_root(&test, fork_to_meet, 2 * round + 1);
    trial_close(&test);
}
SCENARIO(halves_meet, "a worker's outermost join is shared with a worker that is free",
         SCENARIO_MEDIUM, NEEDS_JOIN | NEEDS_OWN_JOIN | NEEDS_SHARED_JOINS, .emphasis = 1);

typedef struct loop_items {
    job *first;
    size_t count;
} loop_items;

static void run_items(void *arg, size_t begin, size_t end)
{
    const loop_items *items = arg;
    if (begin > end || end > items->count)
        broken(0, "a loop over %zu items ran the range from %zu to %zu", items->count, begin, end);
    for (job *item = items->first + begin; item < items->first + end; item++)
        job_entry(item)(item);
}

enum { GRAINS = 4, MOST_ITEMS = 13 };

/* `size` holds the count and the grain. */
static void loop_over_items(job *self)
{
    trial *test = self->owner;
    loop_items items = {test->jobs + peek(&test->used), self->size / GRAINS};
    for (size_t i = 0; i < items.count; i++)
        job_new(test, NULL, 0);
    engine_note("loops over %u items", self->size / GRAINS);
    pb_for(test->pool, items.count, self->size % GRAINS, run_items, &items);
    for (size_t i = 0; i < items.count; i++)
        job_expect_over(items.first + i, "the loop returned");
}

static void run_loop(void)
{
    job jobs[3 * (MOST_ITEMS + 1)];
    trial test = TRIAL(jobs, choose_workers(1));
    open_for_roots(&test);
    for (unsigned rounds = choose_between(1, 3); rounds--;) {
        maybe_rest();
        unsigned count = (2 + engine_choose(MOST_ITEMS + 1)) % (MOST_ITEMS + 1);
        start_root(&test, loop_over_items, count * GRAINS + engine_choose(GRAINS));
    }
    trial_close(&test);
}
SCENARIO(loop, "a loop covers each item exactly once, and returns when it has", SCENARIO_MEDIUM,
         NEEDS_LOOP | NEEDS_OWN_LOOP);

static void run_submit_with(void)
{
    static const int64_t waits_ns[] = {0, PB_NO_WAIT, 1000, 1000000};
    job jobs[12];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    if (engine_choose(2))
        trial_hold(&test);
    for (unsigned count = choose_between(1, 8); count--;) {
        int priority = (int)engine_choose(3);
        pb_submit_options options = {priority, waits_ns[engine_choose(LENGTH(waits_ns))]};
        job_offer(job_new(&test, NULL, 0), &options);
    }
    trial_release(&test);
    trial_settle(&test);
    trial_close(&test);
}
SCENARIO(submit_with, "a task with a priority or a time limit runs exactly once, or is refused",
         SCENARIO_MEDIUM, NEEDS_OUTSIDE_SUBMIT | NEEDS_OWN_SUBMIT_WITH);

enum { MOST_MEMBERS = 3 };

static pb_group *make_group(trial *test)
{
    pb_group *group;
    if (pb_group_create(&group, test->pool) != PB_OK)
        broken(0, "a group could not be created, though no call failed");
    return group;
}

static void wait_for_group(job *self)
{
    pb_group *group = make_group(self->owner);
    job *members[MOST_MEMBERS];
    unsigned count = self->size;
    for (unsigned i = 0; i < count; i++) {
        members[i] = job_new(self->owner, NULL, 0);
        engine_note("submits task %u to a group", job_number(members[i]));
        if (pb_group_submit(group, job_entry(members[i]), members[i]) != PB_OK)
            job_entry(members[i])(members[i]);
    }
    pb_group_wait(group);
    for (unsigned i = 0; i < count; i++)
        job_expect_over(members[i], "the wait for a group returned");
    pb_group_destroy(group);
}

static void run_groups(void)
{
    job jobs[3 * (MOST_MEMBERS + 1)];
    trial test = TRIAL(jobs, choose_workers(1));
    test.may_exceed_limit = true; /* a refused member runs in its submitter */
    trial_open(&test);
    for (unsigned parents = engine_choose(3); parents--;)
        submit_job(&test, wait_for_group, choose_between(1, MOST_MEMBERS));
    wait_for_group(&(job){.owner = &test, .size = engine_choose(MOST_MEMBERS + 1)});
    trial_settle(&test);
    trial_close(&test);
}
SCENARIO(groups, "a wait for a group, from a task too, returns once its tasks have run",
         SCENARIO_MEDIUM,
         NEEDS_OUTSIDE_SUBMIT | NEEDS_NESTED_SUBMIT | NEEDS_EVERY_TASK | NEEDS_LIBRARY);

/* Waits for the whole pool and not for the group, whose other tasks may not even be queued yet. */
static void add_to_shared_group(void *arg)
{
    job *member = arg;
    while (pb_group_submit(member->owner->context, job_entry(member), member) != PB_OK)
        engine_sleep(50);
    pb_wait_idle(member->owner->pool);
    job_expect_over(member, "wait_idle returned");
}

static void run_shared_group(void)
{
    job jobs[2];
    trial test = TRIAL(jobs, choose_workers(1));
    trial_open(&test);
    pb_group *group = test.context = make_group(&test);
    job *first = job_new(&test, NULL, 0), *second = job_new(&test, NULL, 0);
    engine_thread *other = engine_start_thread(add_to_shared_group, first);
    add_to_shared_group(second);
    engine_join_thread(other);
    pb_group_destroy(group);
    trial_close(&test);
}
SCENARIO(shared_group, "a task that a group has accepted is queued, whoever else is submitting",
         SCENARIO_MEDIUM, NEEDS_OUTSIDE_SUBMIT | NEEDS_EVERY_TASK | NEEDS_LIBRARY);

static void run_workloads(void) { engine_run_workloads(); }
SCENARIO(workloads, "every workload gives the right answer", SCENARIO_LARGE,
         NEEDS_LIBRARY | NEEDS_WORKLOADS);
