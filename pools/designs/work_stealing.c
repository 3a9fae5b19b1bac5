/* Idea: Tokio's scheduler. Each worker has a fixed lock-free ring, and steals half of another's
 * when its own is empty. Outside tasks and overflow go to one unbounded global queue. A task's
 * newest child waits in a LIFO slot and runs next, while its data is still in the cache.
 * Cost: nothing shared for a task in the slot; else one fenced store and one compare-exchange.
 * Weakness: the slot cannot be stolen, so a task that blocks on its child waits for ever. */
#include "core/fairness.h"
#include "core/scheduler.h"
#include "queues/global_queue.h"
#include "queues/steal_ring.h"

enum { CAPACITY, LIFO, WRAP_AFTER };

static const pb_option option_table[] = {
    [CAPACITY] = {"capacity", PB_OPTION_INTEGER, 2, 65536, "256",
                  "tasks in a worker's ring: a power of two"},
    [LIFO] = {"lifo", PB_OPTION_CHOICE, .initial = "on", .words = "off|on",
              .help = "run a task's newest child next, from a slot that cannot be stolen"},
    [WRAP_AFTER] = PB__WRAP_AFTER_OPTION,
    {NULL},
};

enum {
    LONGEST_SLOT_STREAK = 3,
    LONGEST_LONE_STREAK = 1024,
    GLOBAL_INTERVAL = 61,
    LARGEST_REFILL = 128
};

typedef struct stealing_pool stealing_pool;

typedef struct worker {
    alignas(PB__LINE) pb__steal_ring ring;
    /* The rest is the owner's alone. */
    alignas(PB__LINE) pb__task slot;
    unsigned slot_streak, since_global, index;
    pb__fairness fairness;
    stealing_pool *pool;
} worker;

struct stealing_pool {
    pb__scheduler scheduler;
    bool lifo;
    pb__global_queue global;
    worker workers[]; /* followed by the slots of their rings */
};

static bool has_work(void *self)
{
    stealing_pool *pool = self;
    for (unsigned i = 0; i < pb__scheduler_workers(&pool->scheduler); i++) {
        if (pb__steal_ring_has_work(&pool->workers[i].ring))
            return true;
    }
    return pb__global_has_work(&pool->global);
}

/* Moves half of a full ring to the global queue, so that the lock is paid for once in many tasks.
 */
PB__OUT_OF_LINE static bool overflow(worker *self, pb__task task)
{
    uint32_t half = self->ring.capacity / 2, first = 0;
    pb__ring *global = pb__global_open(&self->pool->global);
    bool room = pb__ring_reserve(global, half + 1);
    if (room) {
        uint32_t count = pb__steal_ring_claim(&self->ring, half, &first);
        for (uint32_t i = 0; i < count; i++)
            pb__ring_push_reserved(global, *pb__steal_ring_slot(&self->ring, first + i));
        pb__ring_push_reserved(global, task);
    }
    pb__global_close(&self->pool->global);
    return room;
}

PB__INLINE bool push_back(worker *self, pb__task task)
{
    if (!pb__steal_ring_push(&self->ring, task) && !overflow(self, task))
        return false;
    pb__parking_notify(&self->pool->scheduler.parking);
    return true;
}

PB__OUT_OF_LINE static pb_status submit_from_outside(stealing_pool *pool, pb__task task)
{
    if (!pb__global_push(&pool->global, task))
        return PB_NO_MEMORY;
    pb__parking_notify(&pool->scheduler.parking);
    return PB_OK;
}

static pb_status submit(void *self, pb_task_fn fn, void *arg)
{
    stealing_pool *pool = self;
    pb__task task = {fn, arg};
    if (pb__here.pool != pool)
        return submit_from_outside(pool, task);
    worker *owner = pb__here.worker;
    pb__task queued = pool->lifo ? owner->slot : task;
    if (queued.fn && !push_back(owner, queued))
        return PB_NO_MEMORY;
    if (pool->lifo)
        owner->slot = task;
    return PB_OK;
}

static pb__task refill(worker *self)
{
    stealing_pool *pool = self->pool;
    pb__task batch[LARGEST_REFILL];
    size_t most = pb__min(pb__steal_ring_room(&self->ring) / 2 + 1, LARGEST_REFILL);
    size_t count =
        pb__global_take(&pool->global, batch, most, pb__scheduler_workers(&pool->scheduler));
    uint32_t tail = pb__steal_ring_own_tail(&self->ring);
    for (size_t i = 1; i < count; i++)
        *pb__steal_ring_slot(&self->ring, tail++) = batch[i];
    if (count > 1)
        pb__steal_ring_publish(&self->ring, tail);
    return count > 0 ? batch[0] : PB__NO_TASK;
}

static pb__task steal_from(void *thief, unsigned victim)
{
    worker *self = thief;
    return pb__steal_ring_steal(&self->pool->workers[victim].ring, &self->ring);
}

PB__OUT_OF_LINE static pb__task take_elsewhere(worker *self, bool steals_only)
{
    pb__scheduler *scheduler = &self->pool->scheduler;
    pb__task task = steals_only ? PB__NO_TASK : refill(self);
    if (!task.fn)
        task = pb__scheduler_steal(scheduler, self, self->index, steal_from);
    /* A worker that parked while these tasks were between queues saw none of them. */
    if (pb__steal_ring_has_work(&self->ring))
        pb__parking_notify(&scheduler->parking);
    return task;
}

/* A chain that has the worker to itself keeps the slot, but not for so long that it misses a tick.
 */
static bool others_wait(worker *self)
{
    return pb__steal_ring_has_work(&self->ring) || pb__global_has_work(&self->pool->global) ||
           self->slot_streak > LONGEST_LONE_STREAK;
}

PB__OUT_OF_LINE static pb__task take_neglected(worker *self)
{
    self->since_global = 0;
    pb__task task = pb__patrol_is_due(&self->fairness) ? take_elsewhere(self, true) : PB__NO_TASK;
    return task.fn ? task : pb__global_pop(&self->pool->global);
}

PB__INLINE pb__task next(void *arg)
{
    worker *self = arg;
    pb__task task = self->slot;
    if (task.fn) {
        self->slot.fn = NULL;
        /* Tasks that respawn each other go to the back in the end, and let the others run. */
        if (self->slot_streak++ < LONGEST_SLOT_STREAK || !others_wait(self) ||
            !push_back(self, task))
            return task;
    }
    self->slot_streak = 0;
    if (PB__UNLIKELY(++self->since_global == GLOBAL_INTERVAL) && (task = take_neglected(self)).fn)
        return task;
    task = pb__steal_ring_pop(&self->ring);
    return task.fn ? task : take_elsewhere(self, false);
}

static void work(void *pool, unsigned index)
{
    pb__scheduler_work(pool, index, &((stealing_pool *)pool)->workers[index], next);
}

static void destroy(void *self)
{
    stealing_pool *pool = self;
    pb__scheduler_stop(&pool->scheduler);
    pb__global_destroy(&pool->global);
    free(pool);
}

static void *create(const pb_config *config)
{
    uint32_t capacity = (uint32_t)config->options[CAPACITY].integer;
    size_t worker_size = sizeof(worker) + capacity * sizeof(pb__task);
    stealing_pool *pool =
        pb__scheduler_create(sizeof *pool + config->workers * worker_size, config, has_work);
    if (!pool)
        return NULL;
    pool->lifo = config->options[LIFO].integer;
    pb__global_init(&pool->global);
    pb__task *slots = (pb__task *)&pool->workers[config->workers];
    for (unsigned i = 0; i < config->workers; i++, slots += capacity) {
        pool->workers[i].pool = pool;
        pool->workers[i].index = i;
        pb__steal_ring_init(&pool->workers[i].ring, slots, capacity,
                            (uint32_t)-config->options[WRAP_AFTER].integer);
    }
    return pb__crew_launch(pool, work, destroy);
}

static const char *resolve(const pb_config *config, pb_promises *promises)
{
    if (config->options[LIFO].integer)
        promises->lacks |= PB_LACKS_BLOCK_ON_CHILD;
    return pb__check_capacity(&config->options[CAPACITY]);
}

const pb_backend pb__design_work_stealing = {
    PB_BACKEND_HEADER,
    .name = "work-stealing",
    .summary = "Tokio's scheduler: fixed local rings, steal half, a LIFO slot",
    .options = option_table,
    .variants =
        (const char *const[]){"capacity=2:wrap-after=2", "capacity=4:lifo=off:wrap-after=3", NULL},
    .submit = submit,
    .resolve = resolve,
    PB__SCHEDULER_OPERATIONS,
};
