/* What a workload is, and how to run one. The manual is docs/workloads.md. */
#ifndef WORKLOADS_WORKLOAD_H
#define WORKLOADS_WORKLOAD_H

#include "kit/answer.h"
#include "kit/needs.h"

#include <poolbench/backend.h>
#include <poolbench/pool.h>

typedef struct workload workload;

/* Where a run's pools come from. */
typedef struct pool_factory {
    const pb_backend *backend; /* built in, or copied by pb_backend_load */
    const char *options;       /* may be NULL */
    unsigned workers;
} pool_factory;

/* What a workload asks of the pool and of the machine, with given options. */
typedef struct workload_demands {
    unsigned needs;   /* NEEDS_ flags */
    double bytes;     /* the memory that it may take, queued tasks included */
    int64_t quiet_ns; /* the longest that a sound pool may finish no task: add it to a watchdog */
} workload_demands;

/* One workload on one kind of pool. A process has one open at a time. */
typedef struct workload_run {
    const workload *kind;
    const pb_value *options; /* a value for each row of kind->options */
    pool_factory factory;
    pb_promises promises;
    pb_pool *pool; /* set by workload_start_pool, and destroyed before tear_down */
    void *state;   /* kind->state_size bytes, zeroed */
    workload_answer answer;

    /* Private. */
    struct observer *observer;
    uint64_t tallied; /* tally_count() when the pools were last idle */
} workload_run;

struct workload {
    const char *name;
    const char *summary;
    const pb_option *options;
    unsigned needs; /* whatever the options */
    /* Option texts that run in milliseconds, for sanitizers and tests, ending with NULL. */
    const char *const *small;
    /* The names that its answer may hold, each list ending with NULL; or NULL for none. */
    const char *const *metrics, *const *histograms;
    size_t state_size;

    /* Optional. Adds to `demands`, and returns why the options are impossible, or NULL. It runs in
     * the supervisor, so it is quick and creates nothing. */
    const char *(*resolve)(const pb_value *options, workload_demands *demands);

    /* Only `iterate` is timed. Any step may give the answer a verdict, and then only tear_down
     * follows. `check` and `iterate` are required. */
    void (*set_up)(workload_run *run);
    void (*prepare)(workload_run *run);   /* before each iteration */
    void (*iterate)(workload_run *run);   /* leaves the pools idle, and can be repeated */
    void (*check)(workload_run *run);     /* after each iteration: fills in the answer */
    void (*tear_down)(workload_run *run); /* also after a set_up that stopped half way */
};

/* ---- For those who choose workloads. None of these creates a pool. ---- */

/* NULL past the last. */
const workload *workload_at(size_t index);

/* Finds the workload that "name" or "name:options" names, in any letter case, and points *options
 * at what follows the colon (at "" if nothing does). NULL if there is none. */
const workload *workload_find(const char *text, const char **options);

/* Parses `text` into PB_MAX_OPTIONS values, which point into it, and refuses sizes that are
 * impossible on this machine. Returns the cause, valid until this thread's next call, or NULL. */
const char *workload_resolve(const workload *kind, const char *text, pb_value *values,
                             workload_demands *demands);

/* ---- For those who run them:
 *
 *     workload_run run;
 *     workload_open(&run, kind, values, factory, OBSERVE_NOTHING);
 *     while (more && workload_prepare(&run)) {
 *         start the clock; workload_iterate(&run); stop the clock;
 *         workload_check(&run);
 *     }
 *     workload_close(&run);
 *     read run.answer; answer_free(&run.answer);
 *
 * Each bool says whether the verdict is still ANSWER_RIGHT. ---- */

/* Observing costs an allocation and shared writes a task, so it is for an extra, untimed run. */
typedef enum workload_observation {
    OBSERVE_NOTHING,
    OBSERVE_WORKER_LIMIT, /* sets answer.most_running; past a promised limit, the answer is wrong */
    OBSERVE_TIMELINE      /* that, and answer.timeline */
} workload_observation;

/* `values`, from workload_resolve, and the factory's pointers must outlive the run. Needs that the
 * backend does not meet give ANSWER_UNSUPPORTED. */
bool workload_open(workload_run *run, const workload *kind, const pb_value *values,
                   pool_factory factory, workload_observation observation);
bool workload_prepare(workload_run *run);
void workload_iterate(workload_run *run);
bool workload_check(workload_run *run);
/* Call it whatever workload_open said. It can still find the answer wrong. */
bool workload_close(workload_run *run);

/* All of the above around `iterations` untimed iterations. The caller frees the answer. */
workload_answer workload_run_untimed(const workload *kind, const pb_value *values,
                                     pool_factory factory, workload_observation observation,
                                     unsigned iterations);

/* A number that changes while tasks finish and iterations end. For a watchdog: safe from any thread
 * and from a signal handler, and it orders nothing. */
uint64_t workload_progress(void);

/* ---- For those who write them, with the helpers in kit/. ---- */

/* A pool from the factory, which the caller destroys. Zero workers means the run's number. Set
 * `caller_enters` if all work starts through pb_enter. On failure, NULL and a verdict. */
pb_pool *workload_new_pool(workload_run *run, pb_config config);

/* The same into run->pool, for the usual workload with one pool. */
bool workload_start_pool(workload_run *run, pb_config config);

/* calloc, or NULL and a verdict. */
void *workload_allocate(workload_run *run, size_t count, size_t size);

#endif
