/* An unbounded first-in, first-out queue for one producer, who needs no fence and no lock, and many
 * consumers, who take batches under a lock. It is a list of chunks, so it never copies to grow. */
#ifndef PB_QUEUES_LANE_H
#define PB_QUEUES_LANE_H

#include "core/basics.h"

typedef struct pb__chunk pb__chunk;

/* A few spare chunks for a pool's lanes. The rest go back to the system. */
typedef struct pb__chunk_store {
    size_t chunk_size; /* in bytes */
    pthread_mutex_t lock;
    pb__chunk *spares;
    unsigned spare_count;
} pb__chunk_store;

typedef struct pb__lane {
    alignas(PB__LINE) pb__task *cursor; /* this line is the producer's alone */
    pb__task *end;
    size_t pushed;
    pb__chunk *last;
    pb__chunk_store *store;

    alignas(PB__LINE) atomic_size_t tail; /* `pushed`, for consumers */

    alignas(PB__LINE) pthread_mutex_t lock; /* guards writes to the rest, after the first push */
    atomic_size_t head;
    pb__chunk *first;
    size_t taken_from_first;
} pb__lane;

void pb__chunk_store_init(pb__chunk_store *store, size_t tasks_per_chunk);
void pb__chunk_store_destroy(pb__chunk_store *store);

void pb__lane_init(pb__lane *lane, pb__chunk_store *store);
void pb__lane_destroy(pb__lane *lane);

static inline size_t pb__lane_length(pb__lane *lane)
{
    /* Acquire pairs with the release in take, for idleness, and so that `tail` is no older than
     * `head`. The second load pairs with the release in push, and is seq_cst for parking. */
    size_t head = atomic_load_explicit(&lane->head, memory_order_acquire);
    return atomic_load_explicit(&lane->tail, memory_order_seq_cst) - head;
}

/* Takes the oldest tasks: one of `shares` equal parts, and at most `most`. Writes them newest
 * first, and returns how many. */
size_t pb__lane_take(pb__lane *lane, pb__task *tasks, size_t most, size_t shares);

/* The fast path of push. False if it needs the other. */
PB__INLINE bool pb__lane_try_push(pb__lane *lane, pb__task task)
{
    if (PB__UNLIKELY(lane->cursor == lane->end))
        return false;
    /* A consumer that keeps up prefetches the next lines too, and would make each store wait. */
    enum { BYTES_AHEAD = 1024 };
    pb__prefetch_for_write((uintptr_t)lane->cursor + BYTES_AHEAD);
    *lane->cursor++ = task;
    /* Release pairs with the load in pb__lane_length. */
    atomic_store_explicit(&lane->tail, ++lane->pushed, memory_order_release);
    return true;
}

/* Fails only for lack of memory. */
bool pb__lane_push(pb__lane *lane, pb__task task);

#endif
