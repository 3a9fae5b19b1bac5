/* The life of a pool, and the calls that pass straight to its backend. */
#include "core/pool.h"
#include "core/status.h"
#include "core/tracker.h"

void pb__run_errand(void *errand) { ((pb__errand *)errand)->finish(errand, false); }

void pb__discard(void *pool, pb_task_fn fn, void *arg)
{
    const pb_config *config = &((pb_pool *)pool)->config;
    if (fn == pb__run_errand)
        ((pb__errand *)arg)->finish(arg, true);
    else if (config->on_discard)
        config->on_discard(config->context, fn, arg);
}

/* The backend's context is the pool, for pb__discard, so the user's is put back here. */
static void thread_started(void *pool, unsigned index)
{
    const pb_config *config = &((pb_pool *)pool)->config;
    config->on_thread_start(config->context, index);
}

static void thread_stopping(void *pool, unsigned index)
{
    const pb_config *config = &((pb_pool *)pool)->config;
    config->on_thread_stop(config->context, index);
}

static bool needs_tracker(const pb_backend *backend, const pb_config *config)
{
    return backend->submit && (!backend->wait_idle || config->count_tasks ||
                               (!backend->shutdown && config->on_discard));
}

bool pb__known_inside(pb_pool *pool)
{
    return (pool->backend.is_inside && pool->backend.is_inside(pool->self)) ||
           (pool->tracker && pb__tracker_is_inside(pool->tracker));
}

static void refuse_outsiders(pb_pool *pool)
{
    __atomic_store_n(&pool->dispatch.route, &pool->stopped_route, __ATOMIC_RELAXED);
}

bool pb__refuses(pb_pool *pool)
{
    /* Relaxed, pairing with nothing: threads leave only on destroy, so a submission that races with
     * shutdown is served whichever way it goes. */
    return __atomic_load_n(&pool->dispatch.route, __ATOMIC_RELAXED) == &pool->stopped_route &&
           !pb__known_inside(pool);
}

static pb_status submit_by_default(void *pool, pb_task_fn fn, void *arg)
{
    return pb_submit_with(pool, fn, arg, (pb_submit_options){0});
}

static void bind_dispatch(pb_pool *pool)
{
    const pb_backend *backend = &pool->backend;
    pool->stopped_route = (struct pb__route){submit_by_default, pool};
    pool->open_route = backend->submit && !pool->tracker
                           ? (struct pb__route){backend->submit, pool->self}
                           : pool->stopped_route;
    pool->dispatch = (struct pb__dispatch){
        .route = &pool->open_route,
        .join = backend->join ? backend->join : pb__generic_join,
        .join_self = backend->join ? pool->self : pool,
    };
}

static pb_status start(pb_pool *pool, const pb_backend *backend, const char *options)
{
    pb_value values[PB_MAX_OPTIONS];
    pb_status status = pb_backend_load(backend, &pool->backend);
    if (status == PB_OK)
        status = pb__resolve(&pool->backend, options, &pool->config, values, &pool->promises);
    if (status != PB_OK)
        return status;
    if (needs_tracker(&pool->backend, &pool->config) && !(pool->tracker = pb__tracker_create(pool)))
        return pb__fail(PB_NO_MEMORY, "%s", pb_status_text(PB_NO_MEMORY));

    pb_config config = pool->config;
    pool->config.options = NULL; /* they end with this call */
    config.context = pool;
    config.on_discard = pb__discard;
    config.on_thread_start = config.on_thread_start ? thread_started : NULL;
    config.on_thread_stop = config.on_thread_stop ? thread_stopping : NULL;
    errno = 0;
    pool->self = pool->backend.create(&config);
    if (!pool->self) {
        status = errno == EAGAIN ? PB_NO_THREAD : PB_NO_MEMORY;
        return pb__fail(status, "%s could not be created: %s", pool->backend.name,
                        pb_status_text(status));
    }
    bind_dispatch(pool);
    return PB_OK;
}

static void free_pool(pb_pool *pool)
{
    pb__tracker_destroy(pool->tracker);
    pb__board_destroy(&pool->forks);
    for (int i = 0; i < PB__GROUP_BOARDS; i++)
        pb__board_destroy(&pool->groups[i]);
    free(pool);
}

pb_status pb_pool_create_from(pb_pool **pool, const pb_backend *backend, const char *options,
                              const pb_config *config)
{
    *pool = NULL;
    pb_pool *made = pb__alloc_lines(sizeof *made);
    if (!made)
        return pb__fail(PB_NO_MEMORY, "%s", pb_status_text(PB_NO_MEMORY));
    if (config)
        made->config = *config;
    pb__board_init(&made->forks, made);
    for (int i = 0; i < PB__GROUP_BOARDS; i++)
        pb__board_init(&made->groups[i], made);
    pb_status status = start(made, backend, options);
    if (status == PB_OK)
        *pool = made;
    else
        free_pool(made);
    return status;
}

pb_status pb_pool_create(pb_pool **pool, const char *design, const pb_config *config)
{
    const char *options = NULL;
    const pb_backend *backend = design ? pb_design_find(design, &options) : pb_design_at(0);
    *pool = NULL;
    return backend ? pb_pool_create_from(pool, backend, options, config) : PB_INVALID;
}

pb_status pb_pool_shutdown(pb_pool *pool, pb_shutdown_mode mode)
{
    const pb_backend *backend = &pool->backend;
    bool knows_outsiders = backend->is_inside || (pool->tracker && !backend->shutdown);
    if (!backend->shutdown && !(mode == PB_CANCEL ? pool->tracker != NULL : knows_outsiders))
        return PB_UNSUPPORTED;
    if (knows_outsiders)
        refuse_outsiders(pool);
    if (backend->shutdown)
        backend->shutdown(pool->self, mode);
    else if (mode == PB_CANCEL)
        pb__tracker_cancel(pool->tracker);
    return PB_OK;
}

void pb_pool_destroy(pb_pool *pool)
{
    if (!pool)
        return;
    if (pool->promises.lacks & PB_LACKS_DRAIN)
        pb_wait_idle(pool);
    if (pool->backend.is_inside) /* a thread's stop hook is an outsider that may still submit */
        refuse_outsiders(pool);
    pool->backend.destroy(pool->self);
    free_pool(pool);
}

void pb_wait_idle(pb_pool *pool)
{
    if (pool->backend.wait_idle)
        pool->backend.wait_idle(pool->self);
    else if (pool->tracker)
        pb__tracker_wait_idle(pool->tracker);
}

pb_status pb__backend_submit(pb_pool *pool, pb__task task, pb_submit_options options)
{
    const pb_backend *backend = &pool->backend;
    if (backend->submit_with && (options.priority != 0 || options.timeout_ns != 0))
        return backend->submit_with(pool->self, task.fn, task.arg, options);
    return backend->submit ? backend->submit(pool->self, task.fn, task.arg) : PB_UNSUPPORTED;
}

pb_status pb_submit_with(pb_pool *pool, pb_task_fn fn, void *arg, pb_submit_options options)
{
    pb__task task = {fn, arg};
    pb_status status = pb__refuses(pool) ? PB_STOPPED
                       : pool->tracker   ? pb__tracker_submit(pool->tracker, task, options)
                                         : pb__backend_submit(pool, task, options);
    if (pool->tracker)
        pb__tracker_count_submission(pool->tracker, status);
    return status;
}

void pb_pool_counters(pb_pool *pool, pb_counters *counters)
{
    *counters = (pb_counters){0};
    if (pool->backend.counters)
        pool->backend.counters(pool->self, counters);
    if (pool->tracker && pool->config.count_tasks)
        pb__tracker_counters(pool->tracker, counters);
}
