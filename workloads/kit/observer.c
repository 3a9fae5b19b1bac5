/* Every atomic here is relaxed and pairs with nothing: each is a count of its own, and the watched
 * pool orders the rest. */
#include "kit/observer.h"

#include "kit/clock.h"

#include <poolbench/pool.h>
#include <stdatomic.h>
#include <stdlib.h>

/* A pool that runs a task twice must be found wrong, and not crash on a record that was freed. So
 * this many records of an iteration are kept, and only later ones are allocated and freed. */
enum { KEPT_TASKS = 1 << 20 };

struct observer {
    atomic_uint most_running;
    atomic_uint broken_limit; /* the workers of a pool on which more threads ran, or 0 */
    atomic_uint lanes;
    unsigned serial;
    int64_t origin_ns;
    answer_event *spans; /* NULL without a timeline */
    atomic_size_t span_count;
    struct call *tasks;
    atomic_size_t task_count;
};

typedef struct watched_pool {
    observer *watcher;
    pb_pool *inner;
    unsigned workers;
    void (*on_discard)(void *context, pb_task_fn fn, void *arg);
    atomic_uint running;
} watched_pool;

/* A task, root, half of a join or loop body on its way through the inner pool. */
typedef struct call {
    watched_pool *pool;
    const char *name, *name_at_home; /* a NULL name is not drawn */
    const void *home;                /* the thread whose task made it, if any */
    pb_task_fn fn;
    void *arg;
    pb_range_fn body;
    bool allocated;
} call;

static _Thread_local struct {
    watched_pool *inside;
    unsigned lane, lane_serial; /* a peer's thread may live to meet another observer */
} this_thread;

static void count_in(watched_pool *pool)
{
    observer *watcher = pool->watcher;
    unsigned running = atomic_fetch_add_explicit(&pool->running, 1, memory_order_relaxed) + 1;
    unsigned most = atomic_load_explicit(&watcher->most_running, memory_order_relaxed);
    while (running > most &&
           !atomic_compare_exchange_weak_explicit(&watcher->most_running, &most, running,
                                                  memory_order_relaxed, memory_order_relaxed))
        continue;
    if (running > pool->workers)
        atomic_store_explicit(&watcher->broken_limit, pool->workers, memory_order_relaxed);
}

/* Spans take their places as they start, so that a full timeline is the whole of its beginning. */
static answer_event *begin_span(observer *watcher, const char *name)
{
    size_t index = atomic_fetch_add_explicit(&watcher->span_count, 1, memory_order_relaxed);
    if (index >= ANSWER_MAX_EVENTS)
        return NULL;
    if (this_thread.lane_serial != watcher->serial) {
        this_thread.lane_serial = watcher->serial;
        this_thread.lane = atomic_fetch_add_explicit(&watcher->lanes, 1, memory_order_relaxed);
    }
    watcher->spans[index] =
        (answer_event){name, this_thread.lane, .start_ns = clock_now_ns() - watcher->origin_ns};
    return &watcher->spans[index];
}

static void watch_range(void *arg, size_t begin, size_t end)
{
    const call *work = arg;
    watched_pool *pool = work->pool, *outer = this_thread.inside;
    observer *watcher = pool->watcher;
    if (outer != pool)
        count_in(pool);
    this_thread.inside = pool;
    const char *name = work->home == &this_thread ? work->name_at_home : work->name;
    answer_event *span = watcher->spans && name ? begin_span(watcher, name) : NULL;

    if (work->body)
        work->body(work->arg, begin, end);
    else
        work->fn(work->arg);

    if (span)
        span->end_ns = clock_now_ns() - watcher->origin_ns;
    this_thread.inside = outer;
    if (outer != pool)
        atomic_fetch_sub_explicit(&pool->running, 1, memory_order_relaxed);
}

static void watch(void *arg) { watch_range(arg, 0, 0); }

static call *new_task(observer *watcher, call contents)
{
    size_t index = atomic_fetch_add_explicit(&watcher->task_count, 1, memory_order_relaxed);
    contents.allocated = index >= KEPT_TASKS;
    call *task = contents.allocated ? malloc(sizeof *task) : &watcher->tasks[index];
    if (task)
        *task = contents;
    return task;
}

static void free_task(call *task)
{
    if (task->allocated)
        free(task);
}

static void watch_task(void *arg)
{
    watch(arg);
    free_task(arg);
}

static void discard(void *context, pb_task_fn fn, void *arg)
{
    (void)fn;
    call *task = arg;
    task->pool->on_discard(context, task->fn, task->arg);
    free_task(task);
}

static pb_status submit_with(void *self, pb_task_fn fn, void *arg, pb_submit_options options)
{
    watched_pool *pool = self;
    call contents = this_thread.inside == pool
                        ? (call){pool, "stolen child", "own child", &this_thread, fn, arg}
                        : (call){pool, "from outside", .fn = fn, .arg = arg};
    call *task = new_task(pool->watcher, contents);
    if (!task)
        return PB_NO_MEMORY;
    pb_status status = options.priority || options.timeout_ns
                           ? pb_submit_with(pool->inner, watch_task, task, options)
                           : pb_submit(pool->inner, watch_task, task);
    if (status != PB_OK)
        free_task(task);
    return status;
}

static pb_status submit(void *self, pb_task_fn fn, void *arg)
{
    return submit_with(self, fn, arg, (pb_submit_options){0});
}

static pb_pool *inner_of(void *self) { return ((watched_pool *)self)->inner; }

/* A half that stays at home lies within the span of the task that forked it. */
static void join(void *self, pb_task_fn left, void *left_arg, pb_task_fn right, void *right_arg)
{
    pb_join(inner_of(self), watch, &(call){self, "stolen half", NULL, &this_thread, left, left_arg},
            watch, &(call){self, "stolen half", NULL, &this_thread, right, right_arg});
}

static void parallel_for(void *self, size_t count, size_t grain, pb_range_fn body, void *arg)
{
    pb_for(inner_of(self), count, grain, watch_range,
           &(call){self, "range", .arg = arg, .body = body});
}

static void enter(void *self, pb_task_fn root, void *arg)
{
    pb_enter(inner_of(self), watch, &(call){self, "root", .fn = root, .arg = arg});
}

static void wait_idle(void *self) { pb_wait_idle(inner_of(self)); }
static void shut_down(void *self, pb_shutdown_mode mode) { pb_pool_shutdown(inner_of(self), mode); }
static void counters(void *self, pb_counters *out) { pb_pool_counters(inner_of(self), out); }
static bool is_inside(void *self) { return this_thread.inside == self; }

/* How a pool reaches `create`, whose config has the library's context and not ours. */
static _Thread_local watched_pool *pool_to_wrap;

static void *create(const pb_config *config)
{
    (void)config;
    return pool_to_wrap;
}

static void destroy(void *self)
{
    pb_pool_destroy(inner_of(self));
    free(self);
}

static const pb_backend watching_backend = {
    PB_BACKEND_HEADER,      .name = "watched",
    .create = create,       .destroy = destroy,
    .submit = submit,       .wait_idle = wait_idle,
    .shutdown = shut_down,  .submit_with = submit_with,
    .join = join,           .parallel_for = parallel_for,
    .enter = enter,         .counters = counters,
    .is_inside = is_inside,
};

pb_status observer_create_pool(observer *watcher, pb_pool **pool, const pb_backend *backend,
                               const char *options, pb_config config)
{
    watched_pool *watched = malloc(sizeof *watched);
    if (!watched)
        return PB_NO_MEMORY;
    *watched = (watched_pool){watcher, .workers = config.workers, .on_discard = config.on_discard};
    if (config.on_discard) /* otherwise the library would wrap tasks that it does not when timed */
        config.on_discard = discard;
    pb_status status = pb_pool_create_from(&watched->inner, backend, options, &config);
    pool_to_wrap = watched;
    if (status == PB_OK)
        status = pb_pool_create_from(pool, &watching_backend, NULL,
                                     &(pb_config){.workers = config.workers});
    if (status != PB_OK)
        destroy(watched);
    return status;
}

observer *observer_new(bool with_timeline)
{
    static unsigned observers_made;
    observer *watcher = calloc(1, sizeof *watcher);
    if (!watcher)
        return NULL;
    watcher->serial = ++observers_made;
    watcher->tasks = malloc(KEPT_TASKS * sizeof *watcher->tasks);
    if (!watcher->tasks ||
        (with_timeline && !(watcher->spans = calloc(ANSWER_MAX_EVENTS, sizeof *watcher->spans)))) {
        free(watcher->tasks);
        free(watcher);
        return NULL;
    }
    return watcher;
}

void observer_begin_iteration(observer *watcher)
{
    atomic_store_explicit(&watcher->span_count, 0, memory_order_relaxed);
    atomic_store_explicit(&watcher->task_count, 0, memory_order_relaxed);
    watcher->origin_ns = clock_now_ns();
}

void observer_finish(observer *watcher, bool limit_promised, workload_answer *answer)
{
    answer->most_running = atomic_load_explicit(&watcher->most_running, memory_order_relaxed);
    unsigned limit = atomic_load_explicit(&watcher->broken_limit, memory_order_relaxed);
    if (limit && limit_promised)
        answer_give_verdict(answer, ANSWER_WRONG,
                            "%u threads ran tasks at once, past the limit of %u; a pool that means "
                            "to must declare PB_LACKS_WORKER_LIMIT",
                            answer->most_running, limit);
    size_t begun = atomic_load_explicit(&watcher->span_count, memory_order_relaxed);
    size_t kept = begun < ANSWER_MAX_EVENTS ? begun : ANSWER_MAX_EVENTS;
    answer->timeline = (answer_events){watcher->spans, kept, kept, begun - kept};
    free(watcher->tasks);
    free(watcher);
}
