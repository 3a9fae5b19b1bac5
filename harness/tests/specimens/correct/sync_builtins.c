/* In the manner of code older than C11: __sync builtins, volatile, and polling. Each volatile is
 * either under the spin lock or touched only by builtins. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <poolbench/backend.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#define POLL_USEC 50
#define ATOMIC_READ(x) __sync_fetch_and_add(&(x), 0)

struct node {
    struct node *volatile next;
    pb_task_fn proc;
    void *param;
};

struct thrpool {
    volatile int spinlock;
    struct node *volatile head;
    struct node *volatile tail;
    volatile long njobs;
    volatile int terminate;
    unsigned nthr;
    pthread_t *thr;
};

static void spin_lock(struct thrpool *tp)
{
    while (__sync_lock_test_and_set(&tp->spinlock, 1))
        sched_yield();
}

static void spin_unlock(struct thrpool *tp) { __sync_lock_release(&tp->spinlock); }

static struct node *dequeue(struct thrpool *tp)
{
    struct node *n;

    spin_lock(tp);
    n = tp->head;
    if (n != NULL && (tp->head = n->next) == NULL)
        tp->tail = NULL;
    spin_unlock(tp);
    return n;
}

static void *thrpool_routine(void *param)
{
    struct thrpool *tp = param;
    struct node *n;

    while (!ATOMIC_READ(tp->terminate)) {
        if ((n = dequeue(tp)) == NULL) {
            usleep(POLL_USEC);
            continue;
        }
        (*n->proc)(n->param);
        free(n);
        __sync_fetch_and_sub(&tp->njobs, 1);
    }
    return NULL;
}

static pb_status thrpool_schedule(void *pool, pb_task_fn proc, void *param)
{
    struct thrpool *tp = pool;
    struct node *n;

    if ((n = calloc(1, sizeof(struct node))) == NULL)
        return PB_NO_MEMORY;
    n->proc = proc;
    n->param = param;
    __sync_fetch_and_add(&tp->njobs, 1);

    spin_lock(tp);
    if (tp->tail != NULL)
        tp->tail->next = n;
    else
        tp->head = n;
    tp->tail = n;
    spin_unlock(tp);
    return PB_OK;
}

static void thrpool_wait(void *pool)
{
    struct thrpool *tp = pool;

    while (ATOMIC_READ(tp->njobs) > 0)
        usleep(POLL_USEC);
}

static void thrpool_destroy(void *pool)
{
    struct thrpool *tp = pool;
    unsigned i;

    thrpool_wait(tp);
    __sync_bool_compare_and_swap(&tp->terminate, 0, 1);
    for (i = 0; i < tp->nthr; i++)
        pthread_join(tp->thr[i], NULL);
    free(tp->thr);
    free(tp);
}

static void *thrpool_create(const pb_config *config)
{
    struct thrpool *tp;
    int rc = ENOMEM;

    if ((tp = calloc(1, sizeof(struct thrpool))) == NULL)
        return NULL;
    if ((tp->thr = malloc(config->workers * sizeof(pthread_t))) == NULL)
        goto fail;
    for (; tp->nthr < config->workers; tp->nthr++)
        if ((rc = pthread_create(&tp->thr[tp->nthr], NULL, thrpool_routine, tp)) != 0)
            goto fail;
    return tp;

fail:
    thrpool_destroy(tp);
    errno = rc;
    return NULL;
}

PB_BACKEND(.name = "sync-builtins", .traits = PB_TRAIT_NEVER_SLEEPS, .create = thrpool_create,
           .submit = thrpool_schedule, .wait_idle = thrpool_wait, .destroy = thrpool_destroy);
