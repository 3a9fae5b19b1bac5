/* The textbook pool: one mutex, a linked list, and a condition each for work and for idleness. */
#include <errno.h>
#include <poolbench/backend.h>
#include <pthread.h>
#include <stdlib.h>

struct job {
    pb_task_fn fn;
    void *arg;
    struct job *next;
};

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t has_work, is_idle;
    struct job *first, *last;
    unsigned running;
    bool stopping;
    unsigned thread_count;
    pthread_t *threads;
};

static bool busy(const struct pool *pool) { return pool->first || pool->running > 0; }

static bool finished(const struct pool *pool) { return pool->stopping && !busy(pool); }

static void *worker(void *arg)
{
    struct pool *pool = arg;
    pthread_mutex_lock(&pool->lock);
    for (;;) {
        while (!pool->first && !finished(pool))
            pthread_cond_wait(&pool->has_work, &pool->lock);
        if (finished(pool))
            break;
        struct job *job = pool->first;
        pool->first = job->next;
        pool->running++;
        pthread_mutex_unlock(&pool->lock);

        job->fn(job->arg);
        free(job);

        pthread_mutex_lock(&pool->lock);
        pool->running--;
        if (!busy(pool))
            pthread_cond_broadcast(&pool->is_idle);
        if (finished(pool))
            pthread_cond_broadcast(&pool->has_work);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static pb_status submit(void *self, pb_task_fn fn, void *arg)
{
    struct pool *pool = self;
    struct job *job = malloc(sizeof *job);
    if (!job)
        return PB_NO_MEMORY;
    *job = (struct job){fn, arg, NULL};

    pthread_mutex_lock(&pool->lock);
    if (pool->first)
        pool->last->next = job;
    else
        pool->first = job;
    pool->last = job;
    pthread_cond_signal(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    return PB_OK;
}

static void wait_idle(void *self)
{
    struct pool *pool = self;
    pthread_mutex_lock(&pool->lock);
    while (busy(pool))
        pthread_cond_wait(&pool->is_idle, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void destroy(void *self)
{
    struct pool *pool = self;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->has_work);

    for (unsigned i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->has_work);
    pthread_cond_destroy(&pool->is_idle);
    pthread_mutex_destroy(&pool->lock);
    free(pool->threads);
    free(pool);
}

static void *create(const pb_config *config)
{
    struct pool *pool = calloc(1, sizeof *pool);
    if (!pool)
        return NULL;
    pool->threads = calloc(config->workers, sizeof *pool->threads);
    if (!pool->threads) {
        free(pool);
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->is_idle, NULL);

    for (unsigned i = 0; i < config->workers; i++) {
        if (pthread_create(&pool->threads[i], NULL, worker, pool) != 0) {
            destroy(pool);
            errno = EAGAIN;
            return NULL;
        }
        pool->thread_count++;
    }
    return pool;
}

PB_BACKEND(.name = "conditions", .create = create, .submit = submit, .wait_idle = wait_idle,
           .destroy = destroy);
