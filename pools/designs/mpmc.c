/* Idea: one shared queue, as in `ring`, with compare-exchange in the place of the lock.
 * Cost: one compare-exchange to submit and one to take, each on a line that all threads want.
 * Weakness: that contention; a full queue refuses; and a producer that is descheduled in the middle
 * of a push holds up the tasks behind its own. */
#include "core/scheduler.h"
#include "queues/mpmc_ring.h"

enum { CAPACITY, WRAP_AFTER };

static const pb_option option_table[] = {
    [CAPACITY] = {"capacity", PB_OPTION_INTEGER, 2, 1 << 28, "65536",
                  "the most tasks that may wait: a power of two"},
    [WRAP_AFTER] = PB__WRAP_AFTER_OPTION,
    {NULL},
};

typedef struct mpmc_pool {
    pb__scheduler scheduler;
    pb__mpmc_ring tasks;
} mpmc_pool;

static bool has_work(void *pool) { return pb__mpmc_has_work(&((mpmc_pool *)pool)->tasks); }

static pb_status submit(void *self, pb_task_fn fn, void *arg)
{
    mpmc_pool *pool = self;
    if (!pb__mpmc_push(&pool->tasks, (pb__task){fn, arg}))
        return PB_REJECTED;
    pb__parking_notify(&pool->scheduler.parking);
    return PB_OK;
}

static pb__task next(void *pool) { return pb__mpmc_pop(&((mpmc_pool *)pool)->tasks); }

static void work(void *pool, unsigned index) { pb__scheduler_work(pool, index, pool, next); }

static void destroy(void *self)
{
    mpmc_pool *pool = self;
    pb__scheduler_stop(&pool->scheduler);
    pb__mpmc_destroy(&pool->tasks);
    free(pool);
}

static void *create(const pb_config *config)
{
    mpmc_pool *pool = pb__scheduler_create(sizeof *pool, config, has_work);
    if (pool && !pb__mpmc_init(&pool->tasks, (size_t)config->options[CAPACITY].integer,
                               (size_t)-config->options[WRAP_AFTER].integer)) {
        destroy(pool);
        return NULL;
    }
    return pb__crew_launch(pool, work, destroy);
}

static const char *resolve(const pb_config *config, pb_promises *promises)
{
    (void)promises;
    return pb__check_capacity(&config->options[CAPACITY]);
}

const pb_backend pb__design_mpmc = {
    PB_BACKEND_HEADER,
    .name = "mpmc",
    .summary = "one shared lock-free queue",
    .options = option_table,
    .variants = (const char *const[]){"capacity=2:wrap-after=3", NULL},
    .submit = submit,
    .resolve = resolve,
    PB__SCHEDULER_OPERATIONS,
};
