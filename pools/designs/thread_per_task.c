/* Idea: no pool at all. Each task gets a new thread: the baseline that pools exist to beat.
 * Cost: a thread start and exit a task, and a stack for each task in flight.
 * Weakness: nothing limits how many run at once, until the threads run out. */
#include "core/monitor.h"

enum { MAX };

static const pb_option option_table[] = {
    [MAX] = {"max", PB_OPTION_INTEGER, 1, 1e6, "4096",
             "the most tasks in flight; one more gets PB_NO_THREAD"},
    {NULL},
};

typedef struct spawner {
    pb__monitor monitor;
    size_t max;
} spawner;

static void finish(pb__monitor *monitor)
{
    pthread_mutex_lock(&monitor->lock);
    pb__monitor_finished_one(monitor);
    pthread_mutex_unlock(&monitor->lock);
}

static void work(void *pool, pb__task task)
{
    pb__crew_run(pool, task);
    finish(pool);
}

static pb_status submit(void *self, pb_task_fn fn, void *arg)
{
    spawner *pool = self;
    pb__monitor *monitor = &pool->monitor;
    pthread_mutex_lock(&monitor->lock);
    /* The stop hook of a thread can get this far during destroy. */
    pb_status status = monitor->closed                ? PB_STOPPED
                       : monitor->running < pool->max ? PB_OK
                                                      : PB_NO_THREAD;
    monitor->running++;
    pthread_mutex_unlock(&monitor->lock);
    if (status == PB_OK)
        status = pb__crew_start_passing(&monitor->crew, work, (pb__task){fn, arg});
    if (status != PB_OK)
        finish(monitor);
    return status;
}

static void *create(const pb_config *config)
{
    spawner *pool = pb__monitor_create(sizeof *pool, config);
    if (pool)
        pool->max = (size_t)config->options[MAX].integer;
    return pool;
}

static void destroy(void *pool)
{
    pb__monitor_close(pool);
    pb__monitor_free(pool);
}

static const char *resolve(const pb_config *config, pb_promises *promises)
{
    if (config->options[MAX].integer < config->workers)
        promises->lacks |= PB_LACKS_PARALLELISM;
    return NULL;
}

const pb_backend pb__design_thread_per_task = {
    PB_BACKEND_HEADER,
    .name = "thread-per-task",
    .summary = "a new thread for each task",
    .lacks = PB_LACKS_WORKER_LIMIT,
    .options = option_table,
    .shutdown = pb__crew_shutdown,
    .resolve = resolve,
    PB__MONITOR_OPERATIONS,
};
