/* An adapter between poolbench and a thread pool. It works as it is, on the small pool below.
 * Replace that pool with an #include of your own, and call yours from the four functions at the
 * end.
 *
 *     poolbench verify --source adapter.c --source my_pool.c
 *     poolbench run    --source adapter.c --source my_pool.c --pools mine,ring
 */
#include <poolbench/backend.h>

#include <pthread.h>
#include <stdlib.h>

/* ---- A stand-in for your pool ---- */

typedef struct my_task {
    struct my_task *next;
    void (*fn)(void *);
    void *arg;
} my_task;

typedef struct my_pool {
    pthread_mutex_t lock; /* guards the queue, `unfinished` and `stopping` */
    pthread_cond_t has_work, is_idle;
    my_task *first, *last;
    size_t unfinished;
    bool stopping;
    unsigned started;
    pthread_t threads[];
} my_pool;

static void *my_pool_work(void *arg)
{
    my_pool *pool = arg;
    pthread_mutex_lock(&pool->lock);
    while (pool->first || !pool->stopping) {
        my_task *task = pool->first;
        if (!task) {
            pthread_cond_wait(&pool->has_work, &pool->lock);
            continue;
        }
        pool->first = task->next;
        pthread_mutex_unlock(&pool->lock);
        task->fn(task->arg);
        free(task);
        pthread_mutex_lock(&pool->lock);
        if (--pool->unfinished == 0)
            pthread_cond_broadcast(&pool->is_idle);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static bool my_pool_add(my_pool *pool, void (*fn)(void *), void *arg)
{
    my_task *task = malloc(sizeof *task);
    if (!task)
        return false;
    *task = (my_task){NULL, fn, arg};
    pthread_mutex_lock(&pool->lock);
    if (pool->first)
        pool->last->next = task;
    else
        pool->first = task;
    pool->last = task;
    pool->unfinished++;
    pthread_cond_signal(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    return true;
}

static void my_pool_wait(my_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (pool->unfinished)
        pthread_cond_wait(&pool->is_idle, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void my_pool_free(my_pool *pool)
{
    my_pool_wait(pool);
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (unsigned i = 0; i < pool->started; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->has_work);
    pthread_cond_destroy(&pool->is_idle);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static my_pool *my_pool_new(unsigned workers)
{
    my_pool *pool = calloc(1, sizeof *pool + workers * sizeof(pthread_t));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->is_idle, NULL);
    for (; pool->started < workers; pool->started++) {
        if (pthread_create(&pool->threads[pool->started], NULL, my_pool_work, pool) != 0) {
            my_pool_free(pool);
            return NULL;
        }
    }
    return pool;
}

/* ---- The adapter ---- */

/* NULL on failure. */
static void *create(const pb_config *config) { return my_pool_new(config->workers); }

/* A refusal is no fault: a full queue may say PB_REJECTED. */
static pb_status submit(void *pool, pb_task_fn fn, void *arg)
{
    return my_pool_add(pool, fn, arg) ? PB_OK : PB_REJECTED;
}

/* Leave this out if your pool cannot wait. */
static void wait_idle(void *pool) { my_pool_wait(pool); }

/* Runs what is queued, and ends the threads. */
static void destroy(void *pool) { my_pool_free(pool); }

/* This promises the whole contract. Waive what your pool does not mean to do, as in
 * `.lacks = PB_LACKS_DRAIN | PB_LACKS_MANY_POOLS`; <poolbench/backend.h> lists the flags. */
PB_BACKEND(.name = "mine", .create = create, .submit = submit, .wait_idle = wait_idle,
           .destroy = destroy);
