/* A trace as jobs: each is a task from outside, with all its descendants. */
#ifndef HARNESS_ADVISE_JOBS_H
#define HARNESS_ADVISE_JOBS_H

#include "advise/trace.h"

#define NO_TASK UINT32_MAX

typedef struct job {
    uint32_t root, tasks, urgent_tasks;
    int64_t arrival_ns;
    double cpu_ns, blocked_ns;
} job;

typedef struct job_list {
    const trace *work;
    job *at; /* work->jobs of them, in order of arrival */
    uint32_t *first_child, *next_sibling;
} job_list;

job_list *job_list_new(const trace *work);
void job_list_free(job_list *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(job_list, job_list_free)

/* Walks a job from its root: a task, then its children's subtrees in order. NO_TASK at the end. */
uint32_t job_next_task(const job_list *self, uint32_t task);

static inline bool task_is_urgent(const trace *work, const trace_task *task)
{
    return work->urgent_tasks > 0 && task->priority >= work->urgent_priority;
}

#endif
