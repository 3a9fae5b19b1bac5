/* Idea: `ring`, but an idle worker polls instead of sleeping, so no one has to wake it.
 * Cost: a whole core for each idle worker.
 * Weakness: with more threads than cores, pollers take the CPU from those that have work. */
#include "core/monitor.h"
#include "queues/ring.h"

#include <sched.h>

enum { POLL };
enum { POLL_SPIN, POLL_PAUSE, POLL_YIELD };

static const pb_option option_table[] = {
    [POLL] = {"poll", PB_OPTION_CHOICE, .initial = "pause", .words = "spin|pause|yield",
              .help = "between looks: nothing, the CPU's pause hint, or sched_yield"},
    {NULL},
};

typedef struct busy_pool {
    pb__monitor monitor;
    pb__ring tasks;
    int64_t poll;
    /* Changes whenever there is something to look at, so that pollers stay off the lock. Relaxed,
     * pairing with nothing: the lock publishes the change itself. */
    alignas(PB__LINE) atomic_uint news;
} busy_pool;

static void announce(busy_pool *pool)
{
    atomic_fetch_add_explicit(&pool->news, 1, memory_order_relaxed);
}

static bool poll_for_news(void *self)
{
    busy_pool *pool = self;
    unsigned seen = atomic_load_explicit(&pool->news, memory_order_relaxed);
    int64_t poll = pool->poll;
    pthread_mutex_unlock(&pool->monitor.lock);
    while (atomic_load_explicit(&pool->news, memory_order_relaxed) == seen) {
        if (poll == POLL_PAUSE)
            pb__pause();
        else if (poll == POLL_YIELD)
            sched_yield();
    }
    pthread_mutex_lock(&pool->monitor.lock);
    return true;
}

static pb_status put(void *self, pb__task task, pb_submit_options options)
{
    busy_pool *pool = self;
    (void)options;
    announce(pool);
    return pb__ring_push(&pool->tasks, task) ? PB_OK : PB_NO_MEMORY;
}

static pb__task take(void *pool) { return pb__ring_pop(&((busy_pool *)pool)->tasks); }

PB__DEFINE_MONITOR_LOOP(put, take, poll_for_news)

static void destroy(void *self)
{
    busy_pool *pool = self;
    pb__monitor_close(&pool->monitor);
    announce(pool);
    pb__ring_free(&pool->tasks);
    pb__monitor_free(&pool->monitor);
}

static void *create(const pb_config *config)
{
    busy_pool *pool = pb__monitor_create(sizeof *pool, config);
    if (pool)
        pool->poll = config->options[POLL].integer;
    return pb__crew_launch(pool, work, destroy);
}

const pb_backend pb__design_busy_wait = {
    PB_BACKEND_HEADER,
    .name = "busy-wait",
    .summary = "one lock over a ring buffer; workers poll and never sleep",
    .traits = PB_TRAIT_NEVER_SLEEPS,
    .options = option_table,
    .shutdown = pb__crew_shutdown,
    PB__MONITOR_OPERATIONS,
};
