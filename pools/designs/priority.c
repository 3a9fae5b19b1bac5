/* Idea: a heap under the lock, so that urgent tasks pass a backlog. Equals keep their order.
 * Cost: O(log n) a task under the lock, and a clock read with ageing.
 * Weakness: a stream of urgent tasks starves the rest, unless ageing is on. */
#include "core/monitor.h"
#include "queues/heap.h"

enum { AGEING };

static const pb_option option_table[] = {
    [AGEING] = {"ageing", PB_OPTION_DURATION, 1, 3600e9, "off", .words = "off",
                .help = "the wait that is worth one step of priority"},
    {NULL},
};

typedef struct priority_pool {
    pb__monitor monitor;
    pb__heap tasks;
    int64_t ageing_ns; /* negative: off */
    int64_t created_ns;
} priority_pool;

static pb_status put(void *self, pb__task task, pb_submit_options options)
{
    priority_pool *pool = self;
    double rank = options.priority;
    /* All waiting tasks age alike, so marking a newcomer down equals marking the others up, and
     * the heap never needs reordering. */
    if (pool->ageing_ns > 0)
        rank -= (double)(pb__now_ns() - pool->created_ns) / (double)pool->ageing_ns;
    return pb__heap_push(&pool->tasks, task, rank) ? PB_OK : PB_NO_MEMORY;
}

static pb__task take(void *pool) { return pb__heap_pop(&((priority_pool *)pool)->tasks); }

PB__DEFINE_MONITOR_LOOP(put, take, pb__monitor_sleep)

static void destroy(void *pool)
{
    pb__monitor_close(pool);
    pb__heap_free(&((priority_pool *)pool)->tasks);
    pb__monitor_free(pool);
}

static void *create(const pb_config *config)
{
    priority_pool *pool = pb__monitor_create(sizeof *pool, config);
    if (pool) {
        pool->ageing_ns = config->options[AGEING].integer;
        pool->created_ns = pb__now_ns();
    }
    return pb__crew_launch(pool, work, destroy);
}

const pb_backend pb__design_priority = {
    PB_BACKEND_HEADER,
    .name = "priority",
    .summary = "one lock over a heap; urgent tasks run first",
    .traits = PB_TRAIT_PRIORITY,
    .options = option_table,
    .variants = (const char *const[]){"ageing=1us", NULL},
    .submit_with = submit_with,
    .shutdown = pb__crew_shutdown,
    PB__MONITOR_OPERATIONS,
};
