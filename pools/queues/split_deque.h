/* A work-stealing deque whose owner needs no fence. See docs/protocols.md, "The split deque".
 *
 *     0 ...... top ...... split ...... bottom ...... capacity
 *       taken     public       private        free
 *
 * Public tasks are taken under the lock, by anyone. Private ones are the owner's to push and pop.
 * A thief that finds no public task asks for some, by closing `floor` and `ceiling`. */
#ifndef PB_QUEUES_SPLIT_DEQUE_H
#define PB_QUEUES_SPLIT_DEQUE_H

#include "core/heavy_fence.h"

typedef struct pb__split_deque {
    alignas(PB__LINE) atomic_ptrdiff_t bottom; /* written by the owner */
    /* The slots that the owner may use without the lock; written under it. */
    atomic_ptrdiff_t floor, ceiling;
    pb__task *slots;
    ptrdiff_t capacity;

    alignas(PB__LINE) pthread_mutex_t lock; /* guards writes to the rest */
    atomic_ptrdiff_t top;
    ptrdiff_t split;
    bool always_locked; /* there is no heavy fence, so the owner pops under the lock */
} pb__split_deque;

/* Destroy it even if this fails. */
bool pb__split_deque_init(pb__split_deque *deque, size_t capacity, bool has_heavy_fence);
void pb__split_deque_destroy(pb__split_deque *deque);

/* For anyone. */
size_t pb__split_deque_length(pb__split_deque *deque);
/* Takes the oldest tasks: one of `shares` equal parts of the public ones, and at most `most`.
 * Writes them newest first, and returns how many. */
size_t pb__split_deque_steal(pb__split_deque *deque, pb__task *tasks, size_t most, size_t shares);

/* The rest are for the owner. */

/* False if the deque is full. */
bool pb__split_deque_push(pb__split_deque *deque, pb__task task);
pb__task pb__split_deque_pop_locked(pb__split_deque *deque, ptrdiff_t last);
pb__task pb__split_deque_pop_oldest(pb__split_deque *deque);
/* Before it leaves, since it will then answer no request. */
void pb__split_deque_share_all(pb__split_deque *deque);

PB__INLINE ptrdiff_t pb__split_deque_own_bottom(pb__split_deque *deque)
{
    return atomic_load_explicit(&deque->bottom,
                                memory_order_relaxed); /* only the owner writes it */
}

/* After a pop has failed, the owner may fill `slots` from 0 on, and publish them with this. */
PB__INLINE void pb__split_deque_set_bottom(pb__split_deque *deque, ptrdiff_t bottom)
{
    /* Release pairs with the load in pb__split_deque_length. */
    atomic_store_explicit(&deque->bottom, bottom, memory_order_release);
}

/* The fast path of push. False if it needs the other. */
PB__INLINE bool pb__split_deque_try_push(pb__split_deque *deque, pb__task task)
{
    ptrdiff_t bottom = pb__split_deque_own_bottom(deque);
    /* Relaxed: a request that is missed here is seen later, or forced. */
    if (PB__UNLIKELY(bottom >= atomic_load_explicit(&deque->ceiling, memory_order_relaxed)))
        return false;
    deque->slots[bottom] = task;
    pb__split_deque_set_bottom(deque, bottom + 1);
    return true;
}

PB__INLINE pb__task pb__split_deque_pop(pb__split_deque *deque)
{
    ptrdiff_t last = pb__split_deque_own_bottom(deque) - 1;
    pb__split_deque_set_bottom(deque, last);
    pb__light_fence(); /* pairs with the heavy fence in force_share */
    if (PB__LIKELY(last >= atomic_load_explicit(&deque->floor, memory_order_relaxed)))
        return deque->slots[last];
    return pb__split_deque_pop_locked(deque, last);
}

#endif
