/* This process's use of CPU and memory. */
#ifndef HARNESS_MEASURE_CHILD_USAGE_H
#define HARNESS_MEASURE_CHILD_USAGE_H

/* Linux adds a running thread's time to the process's CPU clock only at a tick or a switch, so that
 * clock lags by up to 10 ms for each thread on another core. Reading a thread's own clock brings
 * its share up to date. List the threads outside the timed region, and flush before each reading.
 */
void cpu_clocks_list(void);
void cpu_clocks_flush(void);

/* Since exec; getrusage would include the supervisor's memory from before it. */
double peak_rss_kib(void);

#endif
