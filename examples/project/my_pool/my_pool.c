#include "my_pool.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

struct job {
    void (*run)(void *);
    void *arg;
    STAILQ_ENTRY(job) link;
};

struct my_pool {
    pthread_mutex_t mutex;
    pthread_cond_t changed; /* one condition for everything, so every change is a broadcast */
    STAILQ_HEAD(, job) jobs;
    unsigned long unfinished;
    bool quit;
    unsigned thread_count;
    pthread_t threads[];
};

static void *serve(void *arg)
{
    my_pool *pool = arg;
    pthread_mutex_lock(&pool->mutex);
    while (!pool->quit) {
        struct job *job = STAILQ_FIRST(&pool->jobs);
        if (!job) {
            pthread_cond_wait(&pool->changed, &pool->mutex);
            continue;
        }
        STAILQ_REMOVE_HEAD(&pool->jobs, link);
        pthread_mutex_unlock(&pool->mutex);
        job->run(job->arg);
        free(job);
        pthread_mutex_lock(&pool->mutex);
        if (--pool->unfinished == 0)
            pthread_cond_broadcast(&pool->changed);
    }
    pthread_mutex_unlock(&pool->mutex);
    return NULL;
}

my_pool *my_pool_new(unsigned workers)
{
    my_pool *pool = calloc(1, sizeof *pool + workers * sizeof(pthread_t));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->changed, NULL);
    STAILQ_INIT(&pool->jobs);
    for (; pool->thread_count < workers; pool->thread_count++) {
        if (pthread_create(&pool->threads[pool->thread_count], NULL, serve, pool) != 0) {
            my_pool_free(pool);
            return NULL;
        }
    }
    return pool;
}

bool my_pool_add(my_pool *pool, void (*run)(void *), void *arg)
{
    struct job *job = malloc(sizeof *job);
    if (!job)
        return false;
    *job = (struct job){run, arg};
    pthread_mutex_lock(&pool->mutex);
    STAILQ_INSERT_TAIL(&pool->jobs, job, link);
    pool->unfinished++;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->mutex);
    return true;
}

static void wait_then(my_pool *pool, bool quit)
{
    pthread_mutex_lock(&pool->mutex);
    while (pool->unfinished > 0)
        pthread_cond_wait(&pool->changed, &pool->mutex);
    if (quit) {
        pool->quit = true;
        pthread_cond_broadcast(&pool->changed);
    }
    pthread_mutex_unlock(&pool->mutex);
}

void my_pool_wait(my_pool *pool) { wait_then(pool, false); }

void my_pool_free(my_pool *pool)
{
    wait_then(pool, true);
    while (pool->thread_count > 0)
        pthread_join(pool->threads[--pool->thread_count], NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->mutex);
    free(pool);
}
