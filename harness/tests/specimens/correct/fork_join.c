/* One shared queue with a native join: offer the right half, run the left, then take the offer back
 * or wait on a latch in the joiner's frame. */
#include <errno.h>
#include <poolbench/backend.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

struct latch {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    bool set;
};

#define LATCH_INITIALIZER                                                                          \
    {                                                                                              \
        PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false                                 \
    }

struct job {
    pb_task_fn execute;
    void *data;
    struct latch *latch; /* NULL in a job on the heap */
    bool queued;
    TAILQ_ENTRY(job) siblings;
};

struct registry {
    pthread_mutex_t mutex;
    pthread_cond_t job_posted, no_jobs;
    TAILQ_HEAD(job_queue, job) queue;
    size_t job_count; /* queued or running */
    bool terminating;
    size_t num_threads;
    pthread_t threads[];
};

struct pair {
    struct registry *registry;
    struct job left, right;
};

static _Thread_local struct registry *home;

static void latch_set(struct latch *latch)
{
    pthread_mutex_lock(&latch->mutex);
    latch->set = true;
    pthread_cond_signal(&latch->changed);
    pthread_mutex_unlock(&latch->mutex);
}

static void latch_wait(struct latch *latch)
{
    pthread_mutex_lock(&latch->mutex);
    while (!latch->set)
        pthread_cond_wait(&latch->changed, &latch->mutex);
    pthread_mutex_unlock(&latch->mutex);
}

static void latch_destroy(struct latch *latch)
{
    pthread_cond_destroy(&latch->changed);
    pthread_mutex_destroy(&latch->mutex);
}

static void offer(struct registry *registry, struct job *job)
{
    pthread_mutex_lock(&registry->mutex);
    job->queued = true;
    TAILQ_INSERT_TAIL(&registry->queue, job, siblings);
    registry->job_count++;
    pthread_cond_signal(&registry->job_posted);
    pthread_mutex_unlock(&registry->mutex);
}

static void unqueue(struct registry *registry, struct job *job)
{
    TAILQ_REMOVE(&registry->queue, job, siblings);
    job->queued = false;
}

/* The caller's own job is still counted, so this never makes the pool idle. */
static bool take_back(struct registry *registry, struct job *job)
{
    pthread_mutex_lock(&registry->mutex);
    bool still_ours = job->queued;
    if (still_ours) {
        unqueue(registry, job);
        registry->job_count--;
    }
    pthread_mutex_unlock(&registry->mutex);
    return still_ours;
}

static void *main_loop(void *data)
{
    struct registry *registry = home = data;
    pthread_mutex_lock(&registry->mutex);
    while (!registry->terminating) {
        struct job *job = TAILQ_FIRST(&registry->queue);
        if (!job) {
            pthread_cond_wait(&registry->job_posted, &registry->mutex);
            continue;
        }
        unqueue(registry, job);
        pthread_mutex_unlock(&registry->mutex);
        job->execute(job->data);
        if (job->latch)
            latch_set(job->latch);
        else
            free(job);
        pthread_mutex_lock(&registry->mutex);
        if (--registry->job_count == 0)
            pthread_cond_broadcast(&registry->no_jobs);
    }
    pthread_mutex_unlock(&registry->mutex);
    return NULL;
}

static bool in_worker(void *pool) { return home == pool; }

static void join_in_worker(void *data)
{
    struct pair *pair = data;
    struct latch latch = LATCH_INITIALIZER;
    pair->right.latch = &latch;
    offer(pair->registry, &pair->right);
    pair->left.execute(pair->left.data);
    if (take_back(pair->registry, &pair->right))
        pair->right.execute(pair->right.data);
    else
        latch_wait(&latch);
    pair->right.latch = NULL;
    latch_destroy(&latch);
}

static void join(void *pool, pb_task_fn left, void *left_data, pb_task_fn right, void *right_data)
{
    struct pair pair = {
        pool, {.execute = left, .data = left_data}, {.execute = right, .data = right_data}};
    if (in_worker(pool)) {
        join_in_worker(&pair);
        return;
    }
    struct latch latch = LATCH_INITIALIZER;
    struct job both = {.execute = join_in_worker, .data = &pair, .latch = &latch};
    offer(pool, &both);
    latch_wait(&latch);
    latch_destroy(&latch);
}

static pb_status spawn(void *pool, pb_task_fn execute, void *data)
{
    struct job *job = malloc(sizeof *job);
    if (!job)
        return PB_NO_MEMORY;
    *job = (struct job){.execute = execute, .data = data};
    offer(pool, job);
    return PB_OK;
}

static void wait_for_jobs(void *pool)
{
    struct registry *registry = pool;
    pthread_mutex_lock(&registry->mutex);
    while (registry->job_count > 0)
        pthread_cond_wait(&registry->no_jobs, &registry->mutex);
    pthread_mutex_unlock(&registry->mutex);
}

static void terminate(void *pool)
{
    struct registry *registry = pool;
    wait_for_jobs(registry);
    pthread_mutex_lock(&registry->mutex);
    registry->terminating = true;
    pthread_cond_broadcast(&registry->job_posted);
    pthread_mutex_unlock(&registry->mutex);
    for (size_t index = 0; index < registry->num_threads; index++)
        pthread_join(registry->threads[index], NULL);
    pthread_cond_destroy(&registry->no_jobs);
    pthread_cond_destroy(&registry->job_posted);
    pthread_mutex_destroy(&registry->mutex);
    free(registry);
}

static void *registry_new(const pb_config *config)
{
    struct registry *registry = calloc(1, sizeof *registry + config->workers * sizeof(pthread_t));
    if (!registry)
        return NULL;
    TAILQ_INIT(&registry->queue);
    pthread_mutex_init(&registry->mutex, NULL);
    pthread_cond_init(&registry->job_posted, NULL);
    pthread_cond_init(&registry->no_jobs, NULL);
    for (size_t index = 0; index < config->workers; index++) {
        if (pthread_create(&registry->threads[index], NULL, main_loop, registry) != 0) {
            terminate(registry);
            errno = EAGAIN;
            return NULL;
        }
        registry->num_threads = index + 1;
    }
    return registry;
}

PB_BACKEND(.name = "fork-join", .create = registry_new, .submit = spawn, .join = join,
           .is_inside = in_worker, .wait_idle = wait_for_jobs, .destroy = terminate);
