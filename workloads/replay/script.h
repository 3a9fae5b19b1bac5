/* The file that `advise` writes for the replay workload: a header and then the tasks, in the byte
 * order of the machine. A task from outside and its descendants are a job. Jobs come in order of
 * arrival, and each task is followed by its children's subtrees in order of submission. */
#ifndef WORKLOADS_REPLAY_SCRIPT_H
#define WORKLOADS_REPLAY_SCRIPT_H

#include <stdbool.h>
#include <stdint.h>

#define SCRIPT_MAGIC UINT64_C(0x3179616c70657270)
#define SCRIPT_LONGEST_NS INT64_C(100000000000000000)

typedef enum script_mode {
    SCRIPT_FLOOD, /* jobs are submitted as fast as the pool takes them, which shows its capacity */
    SCRIPT_PACED, /* each job is offered once, at its arrival */
    SCRIPT_TIMED  /* that, with a clock reading in each child, for the latencies */
} script_mode;

typedef struct script_header {
    uint64_t magic;
    uint32_t tasks, jobs;
    double rounds_per_ns;    /* of burn(): measured once, so that every pool gets the same work */
    int64_t quiet_ns;        /* the longest gap between arrivals plus the longest task */
    int32_t urgent_priority; /* tasks from this priority up are urgent */
    uint32_t mode;
} script_header;

typedef struct script_task {
    int64_t at_ns; /* of a job, its arrival; of a child, how far into its parent it is submitted */
    int64_t cpu_ns, blocked_ns;
    int32_t priority;
    uint32_t size; /* itself and its descendants */
} script_task;

/* Reads the header, and the tasks too unless `tasks` is NULL; the caller frees them. Returns the
 * cause of a failure, or NULL. */
const char *script_load(const char *path, script_header *header, script_task **tasks);

/* Whether the tasks form the header's jobs, with times in range. */
bool script_is_sound(const script_header *header, const script_task *tasks);

#endif
