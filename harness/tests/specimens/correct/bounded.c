/* A fixed array that refuses a task when it is full. Pools still open at exit are stopped then. */
#include <errno.h>
#include <limits.h>
#include <poolbench/backend.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

#define TP_DEPTH 2U
#define TP_FIRST_INDEX (UINT_MAX - 1)

typedef struct tp_entry {
    pb_task_fn routine;
    void *parameter;
} tp_entry;

typedef struct tp {
    LIST_ENTRY(tp) open;
    pid_t process;
    pthread_mutex_t guard;
    pthread_cond_t not_empty, progress;
    tp_entry entries[TP_DEPTH];
    unsigned in, out;
    unsigned load;     /* tasks queued or running */
    unsigned attached; /* threads that have not left tp_thread */
    bool halt;
    unsigned unjoined;
    pthread_t handles[];
} tp;

static LIST_HEAD(tp_list, tp) open_pools;
static pthread_mutex_t open_pools_guard = PTHREAD_MUTEX_INITIALIZER;

static void *tp_thread(void *parameter)
{
    tp *p = parameter;
    pthread_mutex_lock(&p->guard);
    while (!p->halt) {
        if (p->in == p->out) {
            pthread_cond_wait(&p->not_empty, &p->guard);
            continue;
        }
        tp_entry entry = p->entries[p->out++ % TP_DEPTH];
        pthread_mutex_unlock(&p->guard);
        entry.routine(entry.parameter);
        pthread_mutex_lock(&p->guard);
        if (--p->load == 0)
            pthread_cond_broadcast(&p->progress);
    }
    p->attached--;
    pthread_cond_broadcast(&p->progress);
    pthread_mutex_unlock(&p->guard);
    return NULL;
}

static pb_status tp_try_add(void *pool, pb_task_fn routine, void *parameter)
{
    tp *p = pool;
    pthread_mutex_lock(&p->guard);
    bool fits = p->in - p->out < TP_DEPTH;
    if (fits) {
        p->entries[p->in++ % TP_DEPTH] = (tp_entry){routine, parameter};
        p->load++;
        pthread_cond_signal(&p->not_empty);
    }
    pthread_mutex_unlock(&p->guard);
    return fits ? PB_OK : PB_REJECTED;
}

static void tp_wait(void *pool)
{
    tp *p = pool;
    pthread_mutex_lock(&p->guard);
    while (p->load != 0)
        pthread_cond_wait(&p->progress, &p->guard);
    pthread_mutex_unlock(&p->guard);
}

static void tp_stop(tp *p)
{
    tp_wait(p);
    pthread_mutex_lock(&p->guard);
    p->halt = true;
    pthread_cond_broadcast(&p->not_empty);
    while (p->attached != 0)
        pthread_cond_wait(&p->progress, &p->guard);
    pthread_mutex_unlock(&p->guard);
    for (; p->unjoined != 0; p->unjoined--)
        pthread_join(p->handles[p->unjoined - 1], NULL);
}

__attribute__((destructor)) static void tp_stop_all(void)
{
    /* A forked child may have inherited this locked. */
    if (pthread_mutex_trylock(&open_pools_guard) != 0)
        return;
    for (tp *p = LIST_FIRST(&open_pools); p; p = LIST_NEXT(p, open)) {
        if (p->process == getpid())
            tp_stop(p);
    }
    pthread_mutex_unlock(&open_pools_guard);
}

static void tp_delete(void *pool)
{
    tp *p = pool;
    pthread_mutex_lock(&open_pools_guard);
    LIST_REMOVE(p, open);
    pthread_mutex_unlock(&open_pools_guard);
    tp_stop(p);
    pthread_cond_destroy(&p->progress);
    pthread_cond_destroy(&p->not_empty);
    pthread_mutex_destroy(&p->guard);
    free(p);
}

static void *tp_new(const pb_config *config)
{
    tp *p = calloc(1, sizeof(tp) + sizeof(pthread_t) * config->workers);
    if (!p)
        return NULL;
    p->process = getpid();
    p->in = p->out = TP_FIRST_INDEX;
    pthread_mutex_init(&p->guard, NULL);
    pthread_cond_init(&p->not_empty, NULL);
    pthread_cond_init(&p->progress, NULL);

    int error = 0;
    while (!error && p->unjoined < config->workers) {
        error = pthread_create(&p->handles[p->unjoined], NULL, tp_thread, p);
        if (!error)
            p->attached = ++p->unjoined;
    }
    pthread_mutex_lock(&open_pools_guard);
    LIST_INSERT_HEAD(&open_pools, p, open);
    pthread_mutex_unlock(&open_pools_guard);
    if (!error)
        return p;
    tp_delete(p);
    errno = error;
    return NULL;
}

PB_BACKEND(.name = "bounded", .create = tp_new, .submit = tp_try_add, .wait_idle = tp_wait,
           .destroy = tp_delete);
