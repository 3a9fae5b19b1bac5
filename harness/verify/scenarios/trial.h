/* One pool in one run of a scenario, and the account of its tasks. Every task checks that it runs
 * once, sees its input, and keeps to the worker limit. All atomics here are relaxed and pair with
 * nothing, since ordering of ours would hide what the pool lacks. */
#ifndef HARNESS_VERIFY_SCENARIOS_TRIAL_H
#define HARNESS_VERIFY_SCENARIOS_TRIAL_H

#include "kit/needs.h"
#include "verify/scenario.h"
#include "verify/scenarios/payload.h"

#include <poolbench/pool.h>

#define LENGTH(array) (unsigned)(sizeof(array) / sizeof *(array))

typedef struct trial trial;
typedef struct job job;
typedef void job_body(job *self);

typedef enum job_state { JOB_WAITING, JOB_RUNNING, JOB_DONE, JOB_DISCARDED, JOB_REFUSED } job_state;

struct job {
    payload data;
    trial *owner;
    job_body *body; /* may be NULL */
    unsigned size;  /* for the body */
    atomic_uint state;
};

struct trial {
    job *jobs;
    unsigned capacity;
    unsigned workers;
    pb_config config; /* a scenario may add to it before trial_open */
    void *context;    /* the scenario's */
    bool may_discard; /* beside what the pool's policy drops */
    bool may_exceed_limit;
    pb_pool *pool;
    atomic_uint used, running_threads, ended;
    tally started, finished, gate;
};

/* A trial that keeps its tasks in `array`. */
#define TRIAL(array, worker_count)                                                                 \
    ((trial){.jobs = (array), .capacity = LENGTH(array), .workers = (worker_count)})

static inline unsigned peek(atomic_uint *count)
{
    return atomic_load_explicit(count, memory_order_relaxed);
}

static inline unsigned bump(atomic_uint *count)
{
    return atomic_fetch_add_explicit(count, 1, memory_order_relaxed) + 1;
}

static inline bool promised(unsigned waivers) { return !(subject.promises.lacks & waivers); }
static inline bool offered(unsigned needs) { return (subject.offers & needs) == needs; }

static inline unsigned choose_between(unsigned least, unsigned most)
{
    return least + engine_choose(most - least + 1);
}

/* Whether a long loop that has gone round `rounds` times may go on. */
static inline bool has_time(unsigned rounds)
{
    return rounds < 32 || !engine_run_is_overdue || !engine_run_is_overdue();
}

/* From `least` to 3, or to 4 on real threads. */
unsigned choose_workers(unsigned least);

/* Sometimes lets the workers fall asleep or retire. */
void maybe_rest(void);

_Noreturn void broken(unsigned waiver, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

bool trial_try_open(trial *test);
void trial_open(trial *test);

/* Waits for every task so far without calling the pool, so that a lost wake-up stays lost. */
void trial_await(trial *test);

/* Waits for every task so far, with wait_idle if the pool has one, and checks them. */
void trial_settle(trial *test);

/* Destroys the pool, at once if it drains, and checks every task. */
void trial_destroy(trial *test);

/* trial_destroy, for the last pool of a run, and then checks what is left behind. */
void trial_close(trial *test);

/* Occupies the workers until trial_release, or until nothing else can go on. */
void trial_hold(trial *test);
void trial_release(trial *test);

job *job_new(trial *test, job_body *body, unsigned size);
unsigned job_number(const job *task);

/* What the pool is to call with the job. */
pb_task_fn job_entry(const job *task);

/* Whether the running task was started from inside a submit on this thread. */
bool job_runs_in_submitter(void);

/* `event`, such as "wait_idle returned", promises that the task is over and its result visible. */
void job_expect_over(job *task, const char *event);

/* Submits once. A task that is refused must never run, and is accounted as over. */
pb_status job_offer(job *task, const pb_submit_options *options);

/* From outside the pool: tries until the task is taken. */
job *submit_job(trial *test, job_body *body, unsigned size);
void submit_jobs(trial *test, unsigned count);

/* From a task: runs a refused child itself. */
job *spawn_job(trial *test, job_body *body, unsigned size);

/* Bodies: `size` children; a chain of `size` descendants; a binary tree `size` deep. */
job_body spawn_children, spawn_chain, spawn_tree;

#endif
