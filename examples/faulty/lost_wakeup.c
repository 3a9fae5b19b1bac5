/* FAULTY ON PURPOSE: a pool that loses a wake-up, with no data race. README.md explains it. */
#include <errno.h>
#include <poolbench/backend.h>
#include <pthread.h>
#include <stdlib.h>

enum { CAPACITY = 64 };

struct pool {
    pthread_mutex_t lock; /* guards every field that threads share */
    pthread_cond_t wake, idle;
    pb_task_fn fns[CAPACITY];
    void *args[CAPACITY];
    unsigned head, tail, unfinished;
    bool stop;
    unsigned workers;
    pthread_t threads[];
};

static bool run_one_task(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    bool found = pool->head != pool->tail;
    if (found) {
        pb_task_fn fn = pool->fns[pool->head % CAPACITY];
        void *arg = pool->args[pool->head++ % CAPACITY];
        pthread_mutex_unlock(&pool->lock);
        fn(arg);
        pthread_mutex_lock(&pool->lock);
        if (--pool->unfinished == 0)
            pthread_cond_broadcast(&pool->idle);
    }
    pthread_mutex_unlock(&pool->lock);
    return found;
}

static void *worker(void *arg)
{
    struct pool *pool = arg;
    for (bool stop = false; !stop;) {
        if (run_one_task(pool))
            continue;
        pthread_mutex_lock(&pool->lock);
        if (!pool->stop) /* THE FAULT: the queue may no longer be empty */
            pthread_cond_wait(&pool->wake, &pool->lock);
        stop = pool->stop;
        pthread_mutex_unlock(&pool->lock);
    }
    return NULL;
}

static pb_status submit(void *self, pb_task_fn fn, void *arg)
{
    struct pool *pool = self;
    pb_status status = PB_REJECTED;
    pthread_mutex_lock(&pool->lock);
    if (pool->tail - pool->head < CAPACITY) {
        pool->fns[pool->tail % CAPACITY] = fn;
        pool->args[pool->tail++ % CAPACITY] = arg;
        pool->unfinished++;
        pthread_cond_signal(&pool->wake);
        status = PB_OK;
    }
    pthread_mutex_unlock(&pool->lock);
    return status;
}

static void wait_idle(void *self)
{
    struct pool *pool = self;
    pthread_mutex_lock(&pool->lock);
    while (pool->unfinished > 0)
        pthread_cond_wait(&pool->idle, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void destroy(void *self)
{
    struct pool *pool = self;
    wait_idle(pool);
    pthread_mutex_lock(&pool->lock);
    pool->stop = true;
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    while (pool->workers > 0)
        pthread_join(pool->threads[--pool->workers], NULL);
    pthread_cond_destroy(&pool->wake);
    pthread_cond_destroy(&pool->idle);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static void *create(const pb_config *config)
{
    struct pool *pool = calloc(1, sizeof *pool + config->workers * sizeof(pthread_t));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wake, NULL);
    pthread_cond_init(&pool->idle, NULL);
    while (pool->workers < config->workers) {
        if (pthread_create(&pool->threads[pool->workers], NULL, worker, pool) != 0) {
            destroy(pool);
            errno = EAGAIN;
            return NULL;
        }
        pool->workers++;
    }
    return pool;
}

PB_BACKEND(.name = "lost-wakeup", .create = create, .submit = submit, .wait_idle = wait_idle,
           .destroy = destroy);
