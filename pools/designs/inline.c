/* Idea: run each task in its submitter. It is the serial baseline, and what is left of its time is
 * the harness's own cost.
 * Cost: a function call.
 * Weakness: one submitter gets no parallelism, several each run their own tasks whatever the worker
 * count, and a chain of tasks is a chain of stack frames. */
#include "core/crew.h"

static void *create(const pb_config *config)
{
    pb__crew *crew = pb__alloc_lines(sizeof *crew);
    if (crew)
        pb__crew_init(crew, config);
    return crew;
}

static void destroy(void *pool)
{
    pb__crew_destroy(pool);
    free(pool);
}

static pb_status submit(void *pool, pb_task_fn fn, void *arg)
{
    pb__crew_run_in_caller(pool, (pb__task){fn, arg});
    return PB_OK;
}

/* A task has ended by the time that it is accepted. */
static void wait_idle(void *pool) { (void)pool; }

static void join(void *pool, pb_task_fn left, void *left_arg, pb_task_fn right, void *right_arg)
{
    (void)pool;
    left(left_arg);
    right(right_arg);
}

static void parallel_for(void *pool, size_t count, size_t grain, pb_range_fn body, void *arg)
{
    (void)pool, (void)grain;
    body(arg, 0, count);
}

const pb_backend pb__design_inline = {
    PB_BACKEND_HEADER,
    .name = "inline",
    .summary = "runs each task in the caller: the serial baseline",
    .lacks = PB_LACKS_PARALLELISM | PB_LACKS_WORKER_LIMIT,
    .traits = PB_TRAIT_SERIAL,
    .create = create,
    .destroy = destroy,
    .submit = submit,
    .wait_idle = wait_idle,
    .shutdown = pb__crew_shutdown,
    .join = join,
    .parallel_for = parallel_for,
    .is_inside = pb__crew_is_inside,
};
