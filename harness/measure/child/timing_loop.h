/* Google Benchmark's timing loop, for C. */
#ifndef HARNESS_MEASURE_CHILD_TIMING_LOOP_H
#define HARNESS_MEASURE_CHILD_TIMING_LOOP_H

#include <poolbench/base.h>

PB_BEGIN_DECLS

/* Only `iterate` is timed; `prepare` and `check` are its upkeep. The loop stops when another step
 * returns false. */
typedef struct timed_steps {
    bool (*prepare)(void *data);
    void (*iterate)(void *data);
    bool (*check)(void *data);
    void (*before_cpu_reading)(void *data);
    void *data;
    bool upkeep_is_brief; /* the CPU clock then runs on through it */
} timed_steps;

/* All but the count are means an iteration. */
typedef struct timing {
    uint64_t iterations;
    double wall_ns, cpu_ns; /* the CPU time is the whole process's */
    double upkeep_ns;       /* wall time outside `wall_ns` in which the CPU clock ran */
    double pauses;          /* of the CPU clock */
} timing;

/* False unless every iteration was run and measured. */
bool timing_loop_run(const timed_steps *steps, uint64_t iterations, timing *measured);

PB_END_DECLS
#endif
