/* Use a thread pool. The manual is docs/library.md. */
#ifndef POOLBENCH_POOL_H
#define POOLBENCH_POOL_H

#include <poolbench/base.h>

PB_BEGIN_DECLS

typedef struct pb_pool pb_pool;
typedef struct pb_group pb_group;

/* `design` is a name with options, such as "elastic:core=2:max=5"; NULL is the default design.
 * A NULL `config` is all defaults. On failure *pool is NULL and pb_last_error() names the cause. */
PB_API pb_status pb_pool_create(pb_pool **pool, const char *design, const pb_config *config);

/* Refuses outside submissions from now on, and returns without waiting. Children of running tasks
 * are still taken. Safe from any thread, and more than once. Some plug-ins give PB_UNSUPPORTED
 * unless the pool was made with on_discard or count_tasks. */
PB_API pb_status pb_pool_shutdown(pb_pool *pool, pb_shutdown_mode mode);

/* Drains, joins the threads and frees the pool. Call it from outside, once no other outside thread
 * uses the pool. NULL is ignored. */
PB_API void pb_pool_destroy(pb_pool *pool);

/* Returns once no task is queued or running. Call it from outside the pool. */
PB_API void pb_wait_idle(pb_pool *pool);

/* pb_submit with a priority, or a limit on the wait for room. A design ignores what it has no use
 * for. */
PB_API pb_status pb_submit_with(pb_pool *pool, pb_task_fn fn, void *arg, pb_submit_options options);

/* Runs `root` as one of the pool's workers, and returns when it has. Tasks that it submitted may
 * still be running. If the pool has stopped or fails, `root` runs in the caller. */
PB_API void pb_enter(pb_pool *pool, pb_task_fn root, void *arg);

/* Calls `body` on disjoint ranges that cover [0, count), maybe in parallel. A range of `grain`
 * items or fewer is not split; 0 lets the pool choose. */
PB_API void pb_for(pb_pool *pool, size_t count, size_t grain, pb_range_fn body, void *arg);

PB_API void pb_pool_counters(pb_pool *pool, pb_counters *counters);

/* A group is a set of tasks that one thread at a time can wait for, from a task too. */
PB_API pb_status pb_group_create(pb_group **group, pb_pool *pool);
PB_API pb_status pb_group_submit(pb_group *group, pb_task_fn fn, void *arg);
PB_API void pb_group_wait(pb_group *group);
PB_API void pb_group_destroy(pb_group *group); /* waits first */

/* Private: the start of every pb_pool, here so that the calls below cost one indirect call. */
struct pb__route {
    pb_status (*submit)(void *self, pb_task_fn fn, void *arg);
    void *self;
};
struct pb__dispatch {
    const struct pb__route *route; /* changed by shutdown */
    void (*join)(void *self, pb_task_fn left, void *left_arg, pb_task_fn right, void *right_arg);
    void *join_self;
};

/* On PB_OK the task runs exactly once, or goes to pb_config.on_discard exactly once. On any other
 * status it does neither. Safe from any thread and from tasks. */
static inline pb_status pb_submit(pb_pool *pool, pb_task_fn fn, void *arg)
{
    const struct pb__dispatch *dispatch = (const struct pb__dispatch *)(void *)pool;
    /* Relaxed, pairing with nothing: every route is as old as the pool. */
    const struct pb__route *route = __atomic_load_n(&dispatch->route, __ATOMIC_RELAXED);
    return route->submit(route->self, fn, arg);
}

/* Runs both functions, maybe in parallel, and returns when both have. Neither may wait for the
 * other. */
static inline void pb_join(pb_pool *pool, pb_task_fn left, void *left_arg, pb_task_fn right,
                           void *right_arg)
{
    const struct pb__dispatch *dispatch = (const struct pb__dispatch *)(void *)pool;
    dispatch->join(dispatch->join_self, left, left_arg, right, right_arg);
}

/* Private: this worker's pool while it has offered enough forks to the others, or else NULL. */
PB_API extern __thread void *pb__forks_saturated __attribute__((tls_model("initial-exec")));

/* The inline fast path of fork-join. While this is false the other workers have enough to take, so
 * call both halves directly; when it is true, call pb_join. Only the default design says false. */
static inline bool pb_fork_wanted(void)
{
    /* Relaxed, pairing with nothing: a hint that thieves clear, which publishes no data. */
    return __builtin_expect(!__atomic_load_n(&pb__forks_saturated, __ATOMIC_RELAXED), 0);
}

PB_END_DECLS
#endif
