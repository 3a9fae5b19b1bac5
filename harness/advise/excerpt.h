/* The part of a trace that one sample replays, as a script for the replay workload. */
#ifndef HARNESS_ADVISE_EXCERPT_H
#define HARNESS_ADVISE_EXCERPT_H

#include "advise/trace.h"
#include "replay/script.h"

typedef struct excerpt_limits {
    double length_ns; /* about how long a replay may take */
    double speed;     /* 0: every job arrives at once */
    unsigned cpus, most_workers;
    double round_ns; /* from burn_measure_round_ns */
    bool timed;      /* for latencies, at a clock reading a task */
} excerpt_limits;

typedef struct excerpt {
    script_header header;
    GArray *tasks; /* of script_task */
    size_t urgent_tasks;
    double cpu_ns, blocked_ns;
    double arrivals_ns; /* from the first to the last */
    double longest_task_ns;
    char *description; /* which part it is, as a phrase */
} excerpt;

excerpt *excerpt_new(const trace *work, excerpt_limits limits);
void excerpt_free(excerpt *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(excerpt, excerpt_free)

/* No pool of that many workers can replay it faster. */
double excerpt_least_ns(const excerpt *self, unsigned workers, unsigned cpus);

gboolean excerpt_write(const excerpt *self, const char *folder, const char *name, GError **error);

#endif
