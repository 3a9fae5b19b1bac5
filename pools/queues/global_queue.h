/* An unbounded queue under a lock, for all threads, whose length can be read without it. */
#ifndef PB_QUEUES_GLOBAL_QUEUE_H
#define PB_QUEUES_GLOBAL_QUEUE_H

#include "queues/ring.h"

typedef struct pb__global_queue {
    alignas(PB__LINE) pthread_mutex_t lock;
    pb__ring tasks;
    atomic_size_t length; /* written under the lock */
} pb__global_queue;

static inline void pb__global_init(pb__global_queue *queue)
{
    pthread_mutex_init(&queue->lock, NULL);
}

static inline void pb__global_destroy(pb__global_queue *queue)
{
    pb__ring_free(&queue->tasks);
    pthread_mutex_destroy(&queue->lock);
}

static inline bool pb__global_has_work(pb__global_queue *queue)
{
    /* Pairs with the store in pb__global_close, as parking requires. */
    return atomic_load_explicit(&queue->length, memory_order_seq_cst) != 0;
}

/* Between these two calls the ring is the caller's. */
static inline pb__ring *pb__global_open(pb__global_queue *queue)
{
    pb__lock_soon(&queue->lock);
    return &queue->tasks;
}

static inline void pb__global_close(pb__global_queue *queue)
{
    /* Pairs with the load in pb__global_has_work. */
    atomic_store_explicit(&queue->length, queue->tasks.length, memory_order_seq_cst);
    pthread_mutex_unlock(&queue->lock);
}

static inline bool pb__global_push(pb__global_queue *queue, pb__task task)
{
    bool pushed = pb__ring_push(pb__global_open(queue), task);
    pb__global_close(queue);
    return pushed;
}

/* Takes the oldest tasks: one of `shares` equal parts, and at most `most`. Returns how many. */
static inline size_t pb__global_take(pb__global_queue *queue, pb__task *tasks, size_t most,
                                     size_t shares)
{
    if (!pb__global_has_work(queue))
        return 0;
    pb__ring *ring = pb__global_open(queue);
    size_t count = pb__min((ring->length + shares - 1) / shares, most);
    for (size_t i = 0; i < count; i++)
        tasks[i] = pb__ring_pop(ring);
    pb__global_close(queue);
    return count;
}

static inline pb__task pb__global_pop(pb__global_queue *queue)
{
    pb__task task = PB__NO_TASK;
    pb__global_take(queue, &task, 1, 1);
    return task;
}

#endif
