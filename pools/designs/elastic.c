/* Idea: Java's ThreadPoolExecutor. Below `core` threads, start one; else queue; if the queue is
 * full and there are fewer than `max`, start one; else apply the policy. Threads beyond `core`
 * retire when they have been idle for `keepalive`.
 * Cost: that of `ring`, and a thread start whenever it grows.
 * Weakness: it grows only on a full queue, so with an unbounded one it never passes `core`. */
#include "core/monitor.h"
#include "queues/ring.h"

enum { PRESET, CORE, MAX, KEEPALIVE, QUEUE, POLICY };
enum { PRESET_FIXED, PRESET_SINGLE, PRESET_CACHED };
enum { ABORT, CALLER_RUNS, DISCARD, DISCARD_OLDEST };
enum { FROM_PRESET = -1, UNBOUNDED = -2 };

static const pb_option option_table[] = {
    [PRESET] = {"preset", PB_OPTION_CHOICE, .initial = "fixed", .words = "fixed|single|cached",
                .help = "the workers and an unbounded queue; one thread; or a thread on demand"},
    [CORE] = {"core", PB_OPTION_INTEGER, 0, 1e6, "preset", "threads that never retire", "preset"},
    [MAX] = {"max", PB_OPTION_INTEGER, 1, 1e6, "preset", "the most threads", "preset|unbounded"},
    [KEEPALIVE] = {"keepalive", PB_OPTION_DURATION, 0, 86400e9, "60s",
                   "how long a thread beyond core stays idle"},
    [QUEUE] = {"queue", PB_OPTION_INTEGER, 0, 1e9, "preset",
               "the most tasks that may wait; 0 hands each to an idle thread", "preset|unbounded"},
    [POLICY] = {"policy", PB_OPTION_CHOICE, .initial = "abort",
                .words = "abort|caller-runs|discard|discard-oldest",
                .help = "what becomes of a task when the threads and the queue are full"},
    {NULL},
};

typedef struct limits {
    size_t core, max, queue; /* SIZE_MAX: unbounded */
    int64_t keepalive_ns, policy;
} limits;

typedef struct elastic_pool {
    pb__monitor monitor;
    pb__ring tasks;
    size_t threads;
    limits limits;
} elastic_pool;

static size_t setting(const pb_value *value, size_t preset)
{
    return value->integer == FROM_PRESET ? preset
           : value->integer == UNBOUNDED ? SIZE_MAX
                                         : (size_t)value->integer;
}

static limits read_limits(const pb_config *config)
{
    const pb_value *options = config->options;
    bool cached = options[PRESET].integer == PRESET_CACHED;
    size_t size = options[PRESET].integer == PRESET_SINGLE ? 1 : config->workers;
    size_t core = setting(&options[CORE], cached ? 0 : pb__min(size, setting(&options[MAX], size)));
    return (limits){core, setting(&options[MAX], cached ? SIZE_MAX : pb__max(size, core)),
                    setting(&options[QUEUE], cached ? 0 : SIZE_MAX), options[KEEPALIVE].integer,
                    options[POLICY].integer};
}

static const char *resolve(const pb_config *config, pb_promises *promises)
{
    limits set = read_limits(config);
    if (set.core > set.max)
        return "core must not be more than max";
    if (set.policy == DISCARD_OLDEST && set.queue == 0)
        return "policy=discard-oldest needs a queue to drop from, and queue=0 has none";
    bool fills = set.queue != SIZE_MAX;
    size_t threads_before_queueing = set.queue == 0 ? set.max : pb__max(set.core, 1);
    size_t most_threads = fills ? set.max : threads_before_queueing;
    if (threads_before_queueing < config->workers)
        promises->lacks |= PB_LACKS_PARALLELISM;
    if (most_threads > config->workers || (fills && set.policy == CALLER_RUNS))
        promises->lacks |= PB_LACKS_WORKER_LIMIT;
    if (fills && (set.policy == DISCARD || set.policy == DISCARD_OLDEST))
        promises->traits |= PB_TRAIT_DROPS_TASKS;
    return NULL;
}

static pb__task take(void *pool) { return pb__ring_pop(&((elastic_pool *)pool)->tasks); }

static bool await_or_retire(void *self)
{
    elastic_pool *pool = self;
    pb__monitor *monitor = &pool->monitor;
    int64_t deadline = pb__now_ns() + pool->limits.keepalive_ns;
    for (bool in_time = true; monitor->queued == 0 && !monitor->closed;) {
        bool spare = pool->threads > pool->limits.core;
        if (spare && !in_time)
            return false;
        in_time = pb__monitor_sleep_until(monitor, spare ? deadline : PB__FOREVER);
    }
    return true;
}

static void work(void *self, pb__task first)
{
    elastic_pool *pool = self;
    pb__crew_run(&pool->monitor.crew, first);
    pthread_mutex_lock(&pool->monitor.lock);
    pb__monitor_finished_one(&pool->monitor);
    pb__monitor_serve(&pool->monitor, take, await_or_retire);
    pool->threads--;
    pthread_mutex_unlock(&pool->monitor.lock);
}

static pb_status admit(elastic_pool *pool, pb__task task)
{
    pb__monitor *monitor = &pool->monitor;
    /* A hand-off has a place for each thread that waits. */
    size_t places = pool->limits.queue == 0 ? monitor->sleepers : pool->limits.queue;
    if (pool->threads >= pb__max(pool->limits.core, 1) && monitor->queued < places) {
        if (!pb__ring_push(&pool->tasks, task))
            return PB_NO_MEMORY;
        pb__monitor_queued_one(monitor);
        return PB_OK;
    }
    if (pool->threads == pool->limits.max)
        return PB_REJECTED;
    pb_status status = pb__crew_start_passing(&monitor->crew, work, task);
    if (status == PB_OK) {
        pool->threads++;
        monitor->running++;
    }
    return status;
}

/* Deals with a task that has no place. It counts as running meanwhile, so that the pool is not idle
 * before the caller or the discard callback is done. */
static void overflow(elastic_pool *pool, pb__task task)
{
    pb__monitor *monitor = &pool->monitor;
    if (pool->limits.policy == DISCARD_OLDEST) {
        pb__task oldest = pb__ring_pop(&pool->tasks);
        pb__ring_push_reserved(&pool->tasks, task);
        task = oldest;
    }
    monitor->running++;
    pthread_mutex_unlock(&monitor->lock);
    if (pool->limits.policy == CALLER_RUNS)
        pb__crew_run_in_caller(&monitor->crew, task);
    else
        pb__crew_discard(&monitor->crew, task);
    pthread_mutex_lock(&monitor->lock);
    pb__monitor_finished_one(monitor);
}

static pb_status submit(void *self, pb_task_fn fn, void *arg)
{
    elastic_pool *pool = self;
    pb__task task = {fn, arg};
    pthread_mutex_lock(&pool->monitor.lock);
    /* The stop hook of a retiring thread can get this far during destroy. */
    pb_status status = pool->monitor.closed ? PB_STOPPED : admit(pool, task);
    if (status == PB_REJECTED && pool->limits.policy != ABORT) {
        overflow(pool, task);
        status = PB_OK;
    }
    pthread_mutex_unlock(&pool->monitor.lock);
    return status;
}

static void *create(const pb_config *config)
{
    elastic_pool *pool = pb__monitor_create(sizeof *pool, config);
    if (pool)
        pool->limits = read_limits(config);
    return pool;
}

static void destroy(void *pool)
{
    pb__monitor_close(pool);
    pb__ring_free(&((elastic_pool *)pool)->tasks);
    pb__monitor_free(pool);
}

const pb_backend pb__design_elastic = {
    PB_BACKEND_HEADER,
    .name = "elastic",
    .summary = "Java's ThreadPoolExecutor: grows from core to max, then rejects by policy",
    .options = option_table,
    .variants = (const char *const[]){"preset=cached:keepalive=1us", "queue=1",
                                      "core=1:max=3:queue=1:keepalive=1us:policy=caller-runs",
                                      "queue=1:policy=discard-oldest", NULL},
    .shutdown = pb__crew_shutdown,
    .resolve = resolve,
    PB__MONITOR_OPERATIONS,
};
