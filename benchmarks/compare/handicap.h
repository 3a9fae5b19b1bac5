/* What the pool in pool.c does wrong on purpose. By default, nothing. */
#ifndef BENCHMARKS_COMPARE_HANDICAP_H
#define BENCHMARKS_COMPARE_HANDICAP_H

/* CPU work added to each task, as a percentage of the task's own time. */
#ifndef EXTRA_PERCENT
#define EXTRA_PERCENT 0
#endif

/* A sleep, in microseconds, after each SLEEP_EVERY tasks of a worker. */
#ifndef SLEEP_US
#define SLEEP_US 0
#endif
#define SLEEP_EVERY 200

#endif
