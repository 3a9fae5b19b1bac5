/* Idea: `ring` with a fixed capacity. A full queue holds the producer back, so memory and waiting
 * time stay bounded.
 * Cost: that of `ring`, and a sleep and a wake-up for each producer that is held back.
 * Weakness: a task cannot be held back, since it occupies a worker that would make the room. Its
 * submission to a full queue is refused, unless it asked for a timed wait. */
#include "core/monitor.h"
#include "queues/ring.h"

enum { CAPACITY, FULL };
enum { FULL_BLOCK, FULL_REJECT };

static const pb_option option_table[] = {
    [CAPACITY] = {"capacity", PB_OPTION_INTEGER, 1, 1e9, "1024", "the most tasks that may wait"},
    [FULL] = {"full", PB_OPTION_CHOICE, .initial = "block", .words = "block|reject",
              .help = "what an outside pb_submit does when the queue is full"},
    {NULL},
};

typedef struct bounded_pool {
    pb__monitor monitor;
    pb__ring tasks;
    size_t capacity;
    bool blocks;
    pthread_cond_t room;
} bounded_pool;

static pb_status await_room(bounded_pool *pool, int64_t timeout_ns)
{
    if (timeout_ns < 0 || (timeout_ns == 0 && (!pool->blocks || pb__crew_is_inside(pool))))
        return PB_REJECTED;
    int64_t deadline;
    if (timeout_ns == 0 || __builtin_add_overflow(pb__now_ns(), timeout_ns, &deadline))
        deadline = PB__FOREVER;
    /* The queue is looked at after a time-out too, which may have swallowed a signal. */
    for (bool in_time = true; !pb__crew_refuses(&pool->monitor.crew);) {
        if (pool->tasks.length < pool->capacity)
            return PB_OK;
        if (!in_time)
            return PB_TIMED_OUT;
        in_time = pb__condition_wait(&pool->room, &pool->monitor.lock, deadline);
    }
    return PB_STOPPED;
}

static pb_status put(void *self, pb__task task, pb_submit_options options)
{
    bounded_pool *pool = self;
    pb_status status =
        pool->tasks.length < pool->capacity ? PB_OK : await_room(pool, options.timeout_ns);
    return status != PB_OK || pb__ring_push(&pool->tasks, task) ? status : PB_NO_MEMORY;
}

static pb__task take(void *self)
{
    bounded_pool *pool = self;
    pthread_cond_signal(&pool->room);
    return pb__ring_pop(&pool->tasks);
}

PB__DEFINE_MONITOR_LOOP(put, take, pb__monitor_sleep)

static void stop_and_release_producers(void *self, pb_shutdown_mode mode)
{
    bounded_pool *pool = self;
    pthread_mutex_lock(&pool->monitor.lock);
    pb__crew_shutdown(pool, mode);
    pthread_cond_broadcast(&pool->room);
    pthread_mutex_unlock(&pool->monitor.lock);
}

static void destroy(void *self)
{
    bounded_pool *pool = self;
    pb__monitor_close(&pool->monitor);
    pb__ring_free(&pool->tasks);
    pthread_cond_destroy(&pool->room);
    pb__monitor_free(&pool->monitor);
}

static void *create(const pb_config *config)
{
    bounded_pool *pool = pb__monitor_create(sizeof *pool, config);
    if (pool) {
        pool->capacity = (size_t)config->options[CAPACITY].integer;
        pool->blocks = config->options[FULL].integer == FULL_BLOCK;
        pb__condition_init(&pool->room);
    }
    return pb__crew_launch(pool, work, destroy);
}

const pb_backend pb__design_bounded = {
    PB_BACKEND_HEADER,
    .name = "bounded",
    .summary = "a queue of fixed capacity that holds producers back",
    .options = option_table,
    .variants = (const char *const[]){"capacity=1", "capacity=2:full=reject", NULL},
    .submit_with = submit_with,
    .shutdown = stop_and_release_producers,
    PB__MONITOR_OPERATIONS,
};
