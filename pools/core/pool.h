/* A pb_pool: a backend, and the operations that the core supplies where it has none. */
#ifndef PB_CORE_POOL_H
#define PB_CORE_POOL_H

#include "core/offer.h"

#include <poolbench/pool.h>

typedef struct pb__tracker pb__tracker;

/* Groups that different threads made seldom share one, and so seldom wait for its lock. */
enum { PB__GROUP_BOARDS = 16 };

struct pb_pool {
    struct pb__dispatch dispatch;
    struct pb__route open_route, stopped_route;
    pb_backend backend;
    pb_promises promises;
    pb_config config;
    void *self;           /* what the backend's create returned */
    pb__tracker *tracker; /* NULL unless tasks must be followed */
    pb__board forks;      /* of the generic join */
    pb__board groups[PB__GROUP_BOARDS];
};

/* Fills in the workers and options of `config`, and what the backend promises with them. */
pb_status pb__resolve(const pb_backend *backend, const char *options, pb_config *config,
                      pb_value values[PB_MAX_OPTIONS], pb_promises *promises);

/* What the backend gets as on_discard. */
void pb__discard(void *pool, pb_task_fn fn, void *arg);

/* Submits straight to the backend. */
pb_status pb__backend_submit(pb_pool *pool, pb__task task, pb_submit_options options);

/* Whether the pool has been shut down, and the calling thread is an outsider. */
bool pb__refuses(pb_pool *pool);

/* Both are false if there is no telling whether the calling thread is one of the pool's. */
bool pb__known_inside(pb_pool *pool);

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
