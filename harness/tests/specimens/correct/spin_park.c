/* A bounded lock-free ring with a turn number in each cell. Idle workers spin, and then park. */
#include <errno.h>
#include <poolbench/backend.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#define CELLS 4U
#define SPINS 2000
#define FIRST_TICKET (SIZE_MAX - 1) /* wraps almost at once */

typedef struct {
    pb_task_fn fn;
    void *arg;
} task;

typedef struct {
    atomic_size_t turn; /* each release store pairs with the other side's acquire load */
    task task;
} cell;

typedef struct {
    cell cells[CELLS];
    atomic_size_t write_ticket, read_ticket;
    atomic_uint ready, parked;       /* tasks that no worker has claimed; workers in park */
    atomic_uint unfinished, waiting; /* tasks; threads in wait_idle */
    pthread_mutex_t mutex;
    pthread_cond_t unpark, drained;
    bool quit;
    unsigned started;
    pthread_t workers[];
} executor;

static bool ring_put(executor *ex, task t)
{
    size_t ticket = atomic_load_explicit(&ex->write_ticket, memory_order_relaxed);
    for (;;) {
        cell *c = &ex->cells[ticket % CELLS];
        ptrdiff_t lead = (ptrdiff_t)(atomic_load_explicit(&c->turn, memory_order_acquire) - ticket);
        if (lead < 0)
            return false;
        if (lead > 0) {
            ticket = atomic_load_explicit(&ex->write_ticket, memory_order_relaxed);
        } else if (atomic_compare_exchange_weak_explicit(&ex->write_ticket, &ticket, ticket + 1,
                                                         memory_order_relaxed,
                                                         memory_order_relaxed)) {
            c->task = t;
            atomic_store_explicit(&c->turn, ticket + 1, memory_order_release);
            return true;
        }
    }
}

/* The caller has claimed a task, so its cell is full or a producer is filling it. */
static task ring_get(executor *ex)
{
    size_t ticket = atomic_fetch_add_explicit(&ex->read_ticket, 1, memory_order_relaxed);
    cell *c = &ex->cells[ticket % CELLS];
    while (atomic_load_explicit(&c->turn, memory_order_acquire) != ticket + 1)
        sched_yield();
    task t = c->task;
    atomic_store_explicit(&c->turn, ticket + CELLS, memory_order_release);
    return t;
}

static bool spin_for_claim(executor *ex)
{
    for (int spin = 0; spin < SPINS; spin++) {
        unsigned ready = atomic_load_explicit(&ex->ready, memory_order_relaxed);
        if (ready > 0 && atomic_compare_exchange_weak(&ex->ready, &ready, ready - 1))
            return true;
    }
    return false;
}

/* Returns false when it is time to quit. */
static bool park(executor *ex)
{
    pthread_mutex_lock(&ex->mutex);
    atomic_fetch_add(&ex->parked, 1);
    while (atomic_load(&ex->ready) == 0 && !ex->quit)
        pthread_cond_wait(&ex->unpark, &ex->mutex);
    atomic_fetch_sub(&ex->parked, 1);
    bool carry_on = !ex->quit;
    pthread_mutex_unlock(&ex->mutex);
    return carry_on;
}

static void announce(executor *ex)
{
    /* Both seq_cst, as in park: either this sees the worker, or the worker sees the task. */
    atomic_fetch_add(&ex->ready, 1);
    if (atomic_load(&ex->parked) > 0) {
        pthread_mutex_lock(&ex->mutex);
        pthread_cond_signal(&ex->unpark);
        pthread_mutex_unlock(&ex->mutex);
    }
}

static void retire_task(executor *ex)
{
    if (atomic_fetch_sub(&ex->unfinished, 1) == 1 && atomic_load(&ex->waiting) > 0) {
        pthread_mutex_lock(&ex->mutex);
        pthread_cond_broadcast(&ex->drained);
        pthread_mutex_unlock(&ex->mutex);
    }
}

static void *work(void *ex)
{
    do {
        while (spin_for_claim(ex)) {
            task t = ring_get(ex);
            t.fn(t.arg);
            retire_task(ex);
        }
    } while (park(ex));
    return NULL;
}

static pb_status execute(void *pool, pb_task_fn fn, void *arg)
{
    executor *ex = pool;
    atomic_fetch_add(&ex->unfinished, 1);
    if (!ring_put(ex, (task){fn, arg})) {
        retire_task(ex);
        return PB_REJECTED;
    }
    announce(ex);
    return PB_OK;
}

static void wait_idle(void *pool)
{
    executor *ex = pool;
    pthread_mutex_lock(&ex->mutex);
    atomic_fetch_add(&ex->waiting, 1);
    while (atomic_load(&ex->unfinished) > 0)
        pthread_cond_wait(&ex->drained, &ex->mutex);
    atomic_fetch_sub(&ex->waiting, 1);
    pthread_mutex_unlock(&ex->mutex);
}

static void close_executor(void *pool)
{
    executor *ex = pool;
    wait_idle(ex);
    pthread_mutex_lock(&ex->mutex);
    ex->quit = true;
    pthread_cond_broadcast(&ex->unpark);
    pthread_mutex_unlock(&ex->mutex);
    for (unsigned i = 0; i < ex->started; i++)
        pthread_join(ex->workers[i], NULL);
    pthread_cond_destroy(&ex->drained);
    pthread_cond_destroy(&ex->unpark);
    pthread_mutex_destroy(&ex->mutex);
    free(ex);
}

static void *open_executor(const pb_config *config)
{
    executor *ex = calloc(1, sizeof *ex + config->workers * sizeof *ex->workers);
    if (!ex)
        return NULL;
    atomic_init(&ex->write_ticket, FIRST_TICKET);
    atomic_init(&ex->read_ticket, FIRST_TICKET);
    for (size_t i = 0; i < CELLS; i++)
        atomic_init(&ex->cells[(FIRST_TICKET + i) % CELLS].turn, FIRST_TICKET + i);
    pthread_mutex_init(&ex->mutex, NULL);
    pthread_cond_init(&ex->unpark, NULL);
    pthread_cond_init(&ex->drained, NULL);

    while (ex->started < config->workers &&
           pthread_create(&ex->workers[ex->started], NULL, work, ex) == 0)
        ex->started++;
    if (ex->started == config->workers)
        return ex;
    close_executor(ex);
    errno = EAGAIN;
    return NULL;
}

PB_BACKEND(.name = "spin-park", .create = open_executor, .submit = execute, .wait_idle = wait_idle,
           .destroy = close_executor);
