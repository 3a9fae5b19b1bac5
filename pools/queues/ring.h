/* A growable first-in, first-out ring buffer. Not thread-safe. */
#ifndef PB_QUEUES_RING_H
#define PB_QUEUES_RING_H

#include "queues/grow.h"

typedef struct pb__ring {
    pb__task *tasks;
    size_t first, length;
    size_t capacity; /* 0 or a power of two */
} pb__ring;

/* Makes room for `count` more tasks. */
static inline bool pb__ring_reserve(pb__ring *ring, size_t count)
{
    while (PB__UNLIKELY(ring->capacity - ring->length < count)) {
        size_t old_capacity = ring->capacity, end = ring->first + ring->length;
        pb__task *grown = pb__grow(ring->tasks, &ring->capacity, sizeof *grown);
        if (!grown)
            return false;
        ring->tasks = grown;
        if (end > old_capacity) /* the tasks that had wrapped now belong after the old end */
            memcpy(grown + old_capacity, grown, (end - old_capacity) * sizeof *grown);
    }
    return true;
}

static inline void pb__ring_push_reserved(pb__ring *ring, pb__task task)
{
    ring->tasks[(ring->first + ring->length++) & (ring->capacity - 1)] = task;
}

static inline bool pb__ring_push(pb__ring *ring, pb__task task)
{
    if (!pb__ring_reserve(ring, 1))
        return false;
    pb__ring_push_reserved(ring, task);
    return true;
}

static inline pb__task pb__ring_pop(pb__ring *ring)
{
    pb__task first = ring->tasks[ring->first];
    ring->first = (ring->first + 1) & (ring->capacity - 1);
    ring->length--;
    return first;
}

static inline void pb__ring_free(pb__ring *ring) { free(ring->tasks); }

#endif
