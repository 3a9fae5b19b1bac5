/* Every atomic here is sequentially consistent, and pairs with the other accesses to itself. */
#include "measure/child/audit.h"

#include "measure/child/channel.h"
#include "measure/child/measurement.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* Never freed, so that a second run still finds it. */
typedef struct record {
    pb_task_fn fn;
    void *arg;
    atomic_bool claimed;
} record;

static pb_backend audited;
static void (*_Atomic library_discard)(void *context, pb_task_fn fn, void *arg);
static void *_Atomic newest_pool; /* NULL once any is destroyed */
static atomic_long live_pools, unclaimed_tasks;
static atomic_ulong calls_begun, calls_ended; /* submissions and tasks */
static useconds_t patience_us;

static _Noreturn void convict(const char *reason)
{
    channel_answer(sample_with_status(CELL_WRONG, reason));
}

static void claim(record *task)
{
    calls_begun++;
    if (atomic_exchange(&task->claimed, true))
        convict("the pool ran a task twice");
    unclaimed_tasks--;
}

static void run_task(void *arg)
{
    record *task = arg;
    claim(task);
    task->fn(task->arg);
    calls_ended++;
}

static void discard_task(void *context, pb_task_fn fn, void *arg)
{
    (void)fn;
    record *task = arg;
    claim(task);
    library_discard(context, task->fn, task->arg);
    calls_ended++;
}

/* `options` is NULL for a plain submit. */
static pb_status hand_over(void *pool, pb_task_fn fn, void *arg, const pb_submit_options *options)
{
    record *task = malloc(sizeof *task);
    if (!task)
        return PB_NO_MEMORY;
    *task = (record){.fn = fn, .arg = arg};
    calls_begun++;
    pb_status status = options ? audited.submit_with(pool, run_task, task, *options)
                               : audited.submit(pool, run_task, task);
    unclaimed_tasks += status == PB_OK;
    calls_ended++;
    return status;
}

static pb_status submit(void *pool, pb_task_fn fn, void *arg)
{
    return hand_over(pool, fn, arg, NULL);
}

static pb_status submit_with(void *pool, pb_task_fn fn, void *arg, pb_submit_options options)
{
    return hand_over(pool, fn, arg, &options);
}

static void *create(const pb_config *config)
{
    pb_config ours = *config;
    library_discard = config->on_discard;
    ours.on_discard = discard_task;
    void *pool = audited.create(&ours);
    live_pools += pool != NULL;
    newest_pool = pool;
    return pool;
}

static void destroy(void *pool)
{
    newest_pool = NULL;
    live_pools--;
    audited.destroy(pool);
}

/* A task that is only stuck, as after a lost wake-up, runs when the pool drains, or hangs that too.
 * One that has still not run afterwards is lost. */
static void *watch_for_loss(void *unused)
{
    (void)unused;
    for (;;) {
        unsigned long ended = calls_ended;
        usleep(patience_us);
        void *pool = newest_pool;
        if (!pool || live_pools != 1 || unclaimed_tasks <= 0 || calls_begun != ended)
            continue;
        destroy(pool);
        if (calls_begun == ended)
            convict("the pool accepted a task and never ran it, not even when it was destroyed");
        channel_answer(sample_with_status(CELL_PENDING, "the pool was only stuck"));
    }
}

void audit_start(pb_backend *backend, pb_promises promises, double patience_seconds)
{
    audited = *backend;
    backend->create = create;
    backend->destroy = destroy;
    backend->submit = audited.submit ? submit : NULL;
    backend->submit_with = audited.submit_with ? submit_with : NULL;
    patience_us = (useconds_t)(patience_seconds * 1e6);
    pthread_t watcher;
    if (!audited.wait_idle && !(promises.lacks & PB_LACKS_DRAIN) &&
        pthread_create(&watcher, NULL, watch_for_loss, NULL) == 0)
        pthread_detach(watcher);
}
