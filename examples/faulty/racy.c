/* FAULTY ON PURPOSE: a pool with a data race. README.md explains it. */
#include <errno.h>
#include <poolbench/backend.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

enum { CAPACITY = 64 };

struct task {
    pb_task_fn fn;
    void *arg;
};

struct pool {
    pthread_mutex_t lock;
    struct task queue[CAPACITY];
    unsigned submitted, started, finished;
    bool stop;
    unsigned workers;
    pthread_t threads[];
};

static void *worker(void *arg)
{
    struct pool *pool = arg;
    for (;;) {
        struct task task = {0};
        pthread_mutex_lock(&pool->lock);
        if (pool->started != pool->submitted)
            task = pool->queue[pool->started++ % CAPACITY];
        bool stop = pool->stop;
        pthread_mutex_unlock(&pool->lock);

        if (stop)
            return NULL;
        if (task.fn) {
            task.fn(task.arg);
            pool->finished++; /* THE FAULT: the lock is not held */
        } else {
            sched_yield();
        }
    }
}

static pb_status submit(void *self, pb_task_fn fn, void *arg)
{
    struct pool *pool = self;
    pthread_mutex_lock(&pool->lock);
    bool room = pool->submitted - pool->started < CAPACITY;
    if (room)
        pool->queue[pool->submitted++ % CAPACITY] = (struct task){fn, arg};
    pthread_mutex_unlock(&pool->lock);
    return room ? PB_OK : PB_REJECTED;
}

static void wait_idle(void *self)
{
    struct pool *pool = self;
    for (bool idle = false; !idle; sched_yield()) {
        pthread_mutex_lock(&pool->lock);
        idle = pool->finished == pool->submitted;
        pthread_mutex_unlock(&pool->lock);
    }
}

static void destroy(void *self)
{
    struct pool *pool = self;
    wait_idle(pool);
    pthread_mutex_lock(&pool->lock);
    pool->stop = true;
    pthread_mutex_unlock(&pool->lock);
    for (unsigned i = 0; i < pool->workers; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static void *create(const pb_config *config)
{
    struct pool *pool = calloc(1, sizeof *pool + config->workers * sizeof(pthread_t));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    for (; pool->workers < config->workers; pool->workers++) {
        if (pthread_create(&pool->threads[pool->workers], NULL, worker, pool) != 0) {
            destroy(pool);
            errno = EAGAIN;
            return NULL;
        }
    }
    return pool;
}

PB_BACKEND(.name = "racy", .traits = PB_TRAIT_NEVER_SLEEPS, .create = create, .submit = submit,
           .wait_idle = wait_idle, .destroy = destroy);
