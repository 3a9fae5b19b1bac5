/* Idea: a growable deque for each worker, as in crossbeam-deque. The owner takes its newest task,
 * so a tree is walked depth first, and thieves take the oldest, which tends to be the largest.
 * Cost: a full fence for each push and each pop.
 * Weakness: those fences, and one task a steal, which is slow to spread a flat batch. */
#include "core/fairness.h"
#include "core/scheduler.h"
#include "queues/chase_lev_deque.h"
#include "queues/global_queue.h"

enum { CAPACITY, WRAP_AFTER };

static const pb_option option_table[] = {
    [CAPACITY] = {"capacity", PB_OPTION_INTEGER, 2, 1 << 20, "64",
                  "tasks in a worker's deque before it first grows: a power of two"},
    [WRAP_AFTER] = PB__WRAP_AFTER_OPTION,
    {NULL},
};

enum { TICK_INTERVAL = 61 };

typedef struct deque_pool deque_pool;

typedef struct worker {
    pb__chase_lev_deque deque;
    /* The rest is the owner's alone. */
    pb__fairness fairness;
    unsigned since_tick, index;
    deque_pool *pool;
} worker;

struct deque_pool {
    pb__scheduler scheduler;
    pb__global_queue global;
    worker workers[];
};

static bool has_work(void *self)
{
    deque_pool *pool = self;
    for (unsigned i = 0; i < pb__scheduler_workers(&pool->scheduler); i++) {
        if (pb__chase_lev_length(&pool->workers[i].deque) > 0)
            return true;
    }
    return pb__global_has_work(&pool->global);
}

static pb_status submit(void *self, pb_task_fn fn, void *arg)
{
    deque_pool *pool = self;
    pb__task task = {fn, arg};
    bool pushed = pb__here.pool == pool
                      ? pb__chase_lev_push(&((worker *)pb__here.worker)->deque, task)
                      : pb__global_push(&pool->global, task);
    if (!pushed)
        return PB_NO_MEMORY;
    pb__parking_notify(&pool->scheduler.parking);
    return PB_OK;
}

static pb__task steal_from(void *thief, unsigned victim)
{
    return pb__chase_lev_steal(&((worker *)thief)->pool->workers[victim].deque);
}

static pb__task steal(worker *self)
{
    return pb__scheduler_steal(&self->pool->scheduler, self, self->index, steal_from);
}

/* The global queue, other workers' deques and this one's oldest task take turns. */
static pb__task take_neglected(worker *self)
{
    if (self->since_tick == TICK_INTERVAL)
        return pb__global_pop(&self->pool->global);
    if (self->since_tick == TICK_INTERVAL + 1)
        return pb__patrol_is_due(&self->fairness) ? steal(self) : PB__NO_TASK;
    self->since_tick = 0;
    bool due = pb__rescue_is_due(&self->fairness, pb__chase_lev_length(&self->deque));
    return due ? pb__chase_lev_steal(&self->deque) : PB__NO_TASK;
}

PB__INLINE pb__task next(void *arg)
{
    worker *self = arg;
    pb__task task = ++self->since_tick >= TICK_INTERVAL ? take_neglected(self) : PB__NO_TASK;
    if (!task.fn)
        task = pb__chase_lev_pop(&self->deque);
    if (!task.fn)
        task = pb__global_pop(&self->pool->global);
    return task.fn ? task : steal(self);
}

static void work(void *pool, unsigned index)
{
    pb__scheduler_work(pool, index, &((deque_pool *)pool)->workers[index], next);
}

static void destroy(void *self)
{
    deque_pool *pool = self;
    pb__scheduler_stop(&pool->scheduler);
    for (unsigned i = 0; i < pb__scheduler_workers(&pool->scheduler); i++)
        pb__chase_lev_destroy(&pool->workers[i].deque);
    pb__global_destroy(&pool->global);
    free(pool);
}

static void *create(const pb_config *config)
{
    deque_pool *pool =
        pb__scheduler_create(sizeof *pool + config->workers * sizeof(worker), config, has_work);
    if (!pool)
        return NULL;
    pb__global_init(&pool->global);
    for (unsigned i = 0; i < config->workers; i++) {
        pool->workers[i] = (worker){.index = i, .pool = pool};
        pb__chase_lev_init(&pool->workers[i].deque, (size_t)config->options[CAPACITY].integer,
                           (size_t)-config->options[WRAP_AFTER].integer);
    }
    return pb__crew_launch(pool, work, destroy);
}

static const char *resolve(const pb_config *config, pb_promises *promises)
{
    (void)promises;
    return pb__check_capacity(&config->options[CAPACITY]);
}

const pb_backend pb__design_chase_lev = {
    PB_BACKEND_HEADER,
    .name = "chase-lev",
    .summary = "a growable work-stealing deque for each worker",
    .options = option_table,
    .variants = (const char *const[]){"capacity=2:wrap-after=2", NULL},
    .submit = submit,
    .resolve = resolve,
    PB__SCHEDULER_OPERATIONS,
};
