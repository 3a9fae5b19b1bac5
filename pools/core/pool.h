/* A pb_pool: a backend, and the operations that the core supplies where it has none. */
#ifndef PB_CORE_POOL_H
#define PB_CORE_POOL_H

#include "core/basics.h"

#include <poolbench/pool.h>

typedef struct pb__tracker pb__tracker;

struct pb_pool {
    struct pb__dispatch dispatch;
    struct pb__route open_route, stopped_route;
    pb_backend backend;
    pb_promises promises;
    pb_config config;
    void *self;           /* what the backend's create returned */
    pb__tracker *tracker; /* NULL unless tasks must be followed */
    /* Offers of the generic join. Relaxed, pairing with nothing: they only limit the offers. */
    alignas(PB__LINE) atomic_uint offers_unclaimed;
    atomic_uint offers_queued;
};

/* Fills in the workers and options of `config`, and what the backend promises with them. */
pb_status pb__resolve(const pb_backend *backend, const char *options, pb_config *config,
                      pb_value values[PB_MAX_OPTIONS], pb_promises *promises);

/* An errand is a task of the core's own. It is told when the pool discards it, since it holds
 * memory or someone waits for it. Submit it as (pb__run_errand, errand). */
typedef struct pb__errand {
    void (*finish)(struct pb__errand *errand, bool discarded);
} pb__errand;

void pb__run_errand(void *errand);
void pb__discard(void *pool, pb_task_fn fn, void *arg);

/* Submits straight to the backend. */
pb_status pb__backend_submit(pb_pool *pool, pb__task task, pb_submit_options options);

/* Both are false if the backend cannot tell whether the calling thread is one of its own. */
static inline bool pb__known_inside(pb_pool *pool)
{
    return pool->backend.is_inside && pool->backend.is_inside(pool->self);
}

static inline bool pb__known_outside(pb_pool *pool)
{
    return pool->backend.is_inside && !pool->backend.is_inside(pool->self);
}

void pb__generic_join(void *pool, pb_task_fn left, void *left_arg, pb_task_fn right,
                      void *right_arg);

/* Runs `root` as a task while the caller sleeps, or in the caller if the pool will not. */
void pb__enter_as_task(pb_status (*submit)(void *, pb_task_fn, void *), void *self, pb__task root);

/* A join's two halves, for passing through `enter`. */
typedef struct pb__halves {
    void *pool;
    pb__task left, right;
} pb__halves;

#endif
