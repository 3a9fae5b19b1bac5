/* What a run of a workload gives back. Only the thread that drives the run may touch it. */
#ifndef WORKLOADS_KIT_ANSWER_H
#define WORKLOADS_KIT_ANSWER_H

#include "kit/histogram.h"

enum { ANSWER_MAX_METRICS = 24, ANSWER_MAX_HISTOGRAMS = 8, ANSWER_MAX_EVENTS = 200000 };

typedef enum answer_verdict {
    ANSWER_RIGHT,
    ANSWER_WRONG,       /* the pool broke a promise */
    ANSWER_UNSUPPORTED, /* the pool never claimed to do this */
    ANSWER_FAILED       /* it could not be run: no pool, no memory, no thread */
} answer_verdict;

/* Names are lower_snake_case and end with their unit, if any. They are not copied: use literals. */
typedef struct answer_metric {
    const char *name;
    double value; /* the mean over the iterations that gave one */
    uint64_t count;
} answer_metric;

typedef struct answer_histogram {
    const char *name;
    histogram *values; /* of all iterations */
} answer_histogram;

typedef struct answer_event {
    const char *name;
    unsigned lane;
    int64_t start_ns, end_ns; /* since the iteration began */
} answer_event;

typedef struct answer_events {
    answer_event *items;
    size_t count, capacity;
    uint64_t left_out; /* past ANSWER_MAX_EVENTS */
} answer_events;

typedef struct workload_answer {
    answer_verdict verdict;
    char reason[256]; /* of any verdict but ANSWER_RIGHT */

    /* Of the last iteration. */
    uint64_t tasks, result;
    uint64_t rejected; /* those that kit/submit.h counts are added for the workload */
    answer_events events;

    unsigned busy_threads; /* the workers, to which a workload adds its outside producers */
    answer_metric metrics[ANSWER_MAX_METRICS];
    size_t metric_count;
    answer_histogram histograms[ANSWER_MAX_HISTOGRAMS];
    size_t histogram_count;

    /* Of an observed run, once it is closed. */
    unsigned most_running; /* the most threads that ran tasks of one pool at one moment */
    /* A lane a thread. A span is named "from outside", "own child", "stolen child", "root",
     * "stolen half" or "range". */
    answer_events timeline;
} workload_answer;

/* The first verdict stands. */
__attribute__((format(printf, 3, 4))) void
answer_give_verdict(workload_answer *answer, answer_verdict verdict, const char *format, ...);

/* Sets the result, and finds it wrong unless it is the one expected. */
void answer_expect_result(workload_answer *answer, uint64_t result, uint64_t expected);

void answer_add_metric(workload_answer *answer, const char *name, double value);
void answer_add_event(workload_answer *answer, answer_event event);

/* The histogram of that name, made on first use. On failure, NULL and a verdict. */
histogram *answer_histogram_named(workload_answer *answer, const char *name);

/* Drops the metrics and empties the histograms: for use after a warm-up. */
void answer_forget(workload_answer *answer);

void answer_free(workload_answer *answer);

#endif
