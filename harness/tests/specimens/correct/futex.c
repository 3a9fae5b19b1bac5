/* Bare futexes and the __atomic builtins: a three-state lock, an event count and a counter. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <poolbench/backend.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { UNLOCKED, LOCKED, CONTENDED };

struct work {
    struct work *next;
    pb_task_fn func;
    void *data;
};

struct workqueue {
    uint32_t lock;
    uint32_t events;     /* changes, under the lock, whenever a worker has reason to wake */
    uint32_t nr_pending; /* seq_cst, with nr_flushers: one side always sees the other */
    uint32_t nr_flushers;
    /* Under the lock. */
    struct work *head, **tail;
    unsigned nr_sleeping;
    bool dying;

    unsigned nr_threads;
    pthread_t threads[];
};

static void futex_wait(uint32_t *word, uint32_t expected)
{
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, NULL, NULL, 0);
}

static void futex_wake(uint32_t *word, int count)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count, NULL, NULL, 0);
}

static void wq_lock(struct workqueue *wq)
{
    uint32_t state = UNLOCKED;

    if (__atomic_compare_exchange_n(&wq->lock, &state, LOCKED, false, __ATOMIC_ACQUIRE,
                                    __ATOMIC_RELAXED))
        return;
    while (__atomic_exchange_n(&wq->lock, CONTENDED, __ATOMIC_ACQUIRE) != UNLOCKED)
        futex_wait(&wq->lock, CONTENDED);
}

static void wq_unlock(struct workqueue *wq)
{
    /* Pairs with both acquires in wq_lock. */
    if (__atomic_exchange_n(&wq->lock, UNLOCKED, __ATOMIC_RELEASE) == CONTENDED)
        futex_wake(&wq->lock, 1);
}

static void wq_unlock_and_wake(struct workqueue *wq, int count)
{
    bool sleepers = wq->nr_sleeping > 0;

    __atomic_fetch_add(&wq->events, 1, __ATOMIC_RELAXED);
    wq_unlock(wq);
    if (sleepers)
        futex_wake(&wq->events, count);
}

static struct work *wq_get(struct workqueue *wq)
{
    wq_lock(wq);
    while (!wq->head && !wq->dying) {
        uint32_t seen = __atomic_load_n(&wq->events, __ATOMIC_RELAXED);

        wq->nr_sleeping++;
        wq_unlock(wq);
        futex_wait(&wq->events, seen);
        wq_lock(wq);
        wq->nr_sleeping--;
    }
    struct work *work = wq->head;
    if (work) {
        wq->head = work->next;
        if (!wq->head)
            wq->tail = &wq->head;
    }
    wq_unlock(wq);
    return work;
}

static void *wq_thread(void *data)
{
    struct workqueue *wq = data;

    for (struct work *work = wq_get(wq); work; work = wq_get(wq)) {
        work->func(work->data);
        free(work);
        if (__atomic_sub_fetch(&wq->nr_pending, 1, __ATOMIC_SEQ_CST) == 0 &&
            __atomic_load_n(&wq->nr_flushers, __ATOMIC_SEQ_CST))
            futex_wake(&wq->nr_pending, INT_MAX);
    }
    return NULL;
}

static pb_status wq_queue(void *pool, pb_task_fn func, void *data)
{
    struct workqueue *wq = pool;
    struct work *work = calloc(1, sizeof(*work));

    if (!work)
        return PB_NO_MEMORY;
    work->func = func;
    work->data = data;
    __atomic_fetch_add(&wq->nr_pending, 1, __ATOMIC_SEQ_CST);

    wq_lock(wq);
    *wq->tail = work;
    wq->tail = &work->next;
    wq_unlock_and_wake(wq, 1);
    return PB_OK;
}

static void wq_flush(void *pool)
{
    struct workqueue *wq = pool;
    uint32_t pending;

    __atomic_fetch_add(&wq->nr_flushers, 1, __ATOMIC_SEQ_CST);
    while ((pending = __atomic_load_n(&wq->nr_pending, __ATOMIC_SEQ_CST)) != 0)
        futex_wait(&wq->nr_pending, pending);
    __atomic_fetch_sub(&wq->nr_flushers, 1, __ATOMIC_SEQ_CST);
}

static void wq_destroy(void *pool)
{
    struct workqueue *wq = pool;

    wq_flush(wq);
    wq_lock(wq);
    wq->dying = true;
    wq_unlock_and_wake(wq, INT_MAX);
    for (unsigned i = 0; i < wq->nr_threads; i++)
        pthread_join(wq->threads[i], NULL);
    free(wq);
}

static void *wq_create(const pb_config *config)
{
    struct workqueue *wq = calloc(1, sizeof(*wq) + config->workers * sizeof(wq->threads[0]));

    if (!wq)
        return NULL;
    wq->tail = &wq->head;
    while (wq->nr_threads < config->workers) {
        if (pthread_create(&wq->threads[wq->nr_threads], NULL, wq_thread, wq))
            goto out_destroy;
        wq->nr_threads++;
    }
    return wq;

out_destroy:
    wq_destroy(wq);
    errno = EAGAIN;
    return NULL;
}

PB_BACKEND(.name = "futex", .create = wq_create, .submit = wq_queue, .wait_idle = wq_flush,
           .destroy = wq_destroy);
