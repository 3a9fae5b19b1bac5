/* The options of `adaptive`, and the life of a pool. */
#include "designs/adaptive/adaptive.h"

enum { CAPACITY, BATCH, LANES, MEMBARRIER };

static const pb_option option_table[] = {
    [CAPACITY] = {"capacity", PB_OPTION_INTEGER, 2, 1 << 20, "1024",
                  "tasks in a worker's deque; more overflow to a lane"},
    [BATCH] = {"batch", PB_OPTION_INTEGER, 1, 65536, "256",
               "tasks that a worker claims at once, and runs between looks at other queues"},
    [LANES] = {"lanes", PB_OPTION_INTEGER, 1, PB__MOST_PRODUCERS, "128",
               "lanes for outside threads; the last is shared by any more"},
    [MEMBARRIER] = {"membarrier", PB_OPTION_CHOICE, .initial = "on", .words = "off|on",
                    .help = "off is how it runs where the system refuses that call"},
    {NULL},
};

enum { DEQUES_PER_CHUNK = 4, LARGEST_CHUNK = 4096 };

static bool init_worker(pb__adaptive *pool, unsigned index, size_t capacity, bool has_heavy_fence)
{
    pb__adaptive_worker *worker = &pool->workers[index];
    worker->pool = pool;
    worker->index = index;
    worker->until_tick = pool->batch;
    pb__lane_init(&worker->overflow, &pool->chunks);
    pthread_mutex_init(&worker->forks.lock, NULL);
    pthread_cond_init(&worker->forks.news, NULL);
    return pb__split_deque_init(&worker->deque, capacity, has_heavy_fence);
}

static void destroy(void *self)
{
    pb__adaptive *pool = self;
    pb__scheduler_stop(&pool->scheduler);
    for (unsigned i = 0; i < pb__scheduler_workers(&pool->scheduler); i++) {
        pb__adaptive_worker *worker = &pool->workers[i];
        pb__split_deque_destroy(&worker->deque);
        pb__lane_destroy(&worker->overflow);
        pthread_cond_destroy(&worker->forks.news);
        pthread_mutex_destroy(&worker->forks.lock);
    }
    for (unsigned i = 0; i < pb__producer_count(pool); i++) {
        pb__lane_destroy(&pool->producers.at[i]->lane);
        free(pool->producers.at[i]);
    }
    pthread_mutex_destroy(&pool->producers.lock);
    pb__chunk_store_destroy(&pool->chunks);
    free(pool);
}

static void *create(const pb_config *config)
{
    static _Atomic(uint64_t) pools_made; /* relaxed, pairing with nothing: only to be unique */
    pb__adaptive *pool = pb__scheduler_create(
        sizeof *pool + config->workers * sizeof *pool->workers, config, pb__adaptive_has_work);
    if (!pool)
        return NULL;
    size_t capacity = (size_t)config->options[CAPACITY].integer;
    bool has_heavy_fence = config->options[MEMBARRIER].integer && pb__heavy_fence_register();
    pool->identity = atomic_fetch_add_explicit(&pools_made, 1, memory_order_relaxed) + 1;
    pool->batch = (unsigned)pb__min((size_t)config->options[BATCH].integer, capacity);
    pool->most_producers = (unsigned)config->options[LANES].integer;
    /* A caller's thread has not the name, the stack or the set-up that these ask for. */
    pool->lends_seats = !config->thread_name && !config->stack_size && !config->on_thread_start;
    pool->scheduler.parking.patience = has_heavy_fence ? pool->batch : 0;
    pthread_mutex_init(&pool->producers.lock, NULL);
    pb__chunk_store_init(&pool->chunks, pb__min(DEQUES_PER_CHUNK * capacity, LARGEST_CHUNK));

    bool ready = true;
    for (unsigned i = 0; i < config->workers; i++)
        ready &= init_worker(pool, i, capacity, has_heavy_fence);
    if (ready)
        return pb__crew_launch(pool, pb__adaptive_work, destroy);
    destroy(pool);
    return NULL;
}

const pb_backend pb__design_adaptive = {
    PB_BACKEND_HEADER,
    .name = "adaptive",
    .summary = "the default: fence-free deques, a lane a producer, lazy joins and loops",
    .traits = PB_TRAIT_SHARES_OUTER_JOINS,
    .options = option_table,
    .variants = (const char *const[]){"capacity=2:batch=1:lanes=2", "capacity=4:batch=2",
                                      "capacity=4:batch=2:membarrier=off", NULL},
    .submit = pb__adaptive_submit,
    .join = pb__adaptive_join,
    .parallel_for = pb__adaptive_for,
    .enter = pb__adaptive_enter,
    PB__SCHEDULER_OPERATIONS,
};
