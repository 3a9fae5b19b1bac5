/* Chooses the stretches of a long trace that stand for the whole. */
#ifndef HARNESS_ADVISE_WINDOWS_H
#define HARNESS_ADVISE_WINDOWS_H

#include "advise/jobs.h"

enum { MOST_WINDOWS = 4 };

typedef struct window {
    size_t first, end; /* its jobs, with those that would still be waiting when it starts */
    int64_t start_ns;
    double pressure; /* how long after its start a perfect pool would end its last job */
    double weight;   /* its urgent tasks if the trace has any, and else its jobs */
} window;

/* Windows of `width_ns` in trace time, in order, for `cpus` CPUs at that speed. They are spread
 * evenly from light pressure to the heaviest. Returns how many. */
size_t windows_choose(const job_list *jobs, double width_ns, double speed, unsigned cpus,
                      window chosen[MOST_WINDOWS]);

#endif
