/* The part of a trace that one sample replays, as a script for the replay workload. */
#ifndef HARNESS_ADVISE_EXCERPT_H
#define HARNESS_ADVISE_EXCERPT_H

#include "advise/jobs.h"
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

excerpt *excerpt_new(const job_list *jobs, excerpt_limits limits);
void excerpt_free(excerpt *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(excerpt, excerpt_free)

/* No pool of that many workers can replay it faster. */
double excerpt_least_ns(const excerpt *self, unsigned workers, unsigned cpus);

/* Of a replay of a batch that took `wall_ns`, the part that a pool which is never short of work
 * would need. Workers stand idle while the last tasks end, which matters when tasks are few and
 * long. */
double excerpt_steady_ns(const excerpt *self, unsigned workers, unsigned cpus, double wall_ns);

gboolean excerpt_write(const excerpt *self, const char *folder, const char *name, GError **error);

#endif
