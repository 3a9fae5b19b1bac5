/* A fixed first-in, first-out ring. Its owner pushes and pops; one thief at a time takes half.
 *
 * `head` packs two indices. Tasks are claimed by moving `taken`. While a thief copies what it has
 * claimed, `copied` lags behind, which keeps the owner from reusing those slots and other thieves
 * away. Indices are 32 bits wide and wrap. */
#ifndef PB_QUEUES_STEAL_RING_H
#define PB_QUEUES_STEAL_RING_H

#include "core/basics.h"

typedef struct pb__steal_ring {
    _Atomic(uint64_t) head; /* `copied` above `taken`; written by the owner and by thieves */
    _Atomic(uint32_t) tail; /* written by the owner */
    uint32_t capacity;      /* a power of two */
    pb__task *slots;
} pb__steal_ring;

static inline uint64_t pb__pack_head(uint32_t copied, uint32_t taken)
{
    return (uint64_t)copied << 32 | taken;
}
static inline uint32_t pb__copied(uint64_t head) { return (uint32_t)(head >> 32); }
static inline uint32_t pb__taken(uint64_t head) { return (uint32_t)head; }

static inline pb__task *pb__steal_ring_slot(pb__steal_ring *ring, uint32_t index)
{
    return &ring->slots[index & (ring->capacity - 1)];
}

static inline uint32_t pb__steal_ring_own_tail(pb__steal_ring *ring)
{
    return atomic_load_explicit(&ring->tail, memory_order_relaxed); /* only the owner writes it */
}

static inline void pb__steal_ring_init(pb__steal_ring *ring, pb__task *slots, uint32_t capacity,
                                       uint32_t first_index)
{
    *ring = (pb__steal_ring){pb__pack_head(first_index, first_index), first_index, capacity, slots};
}

/* Counts a stolen task until the steal has ended. */
static inline bool pb__steal_ring_has_work(pb__steal_ring *ring)
{
    /* Acquire pairs with the end of a steal, for idleness; seq_cst with the publish, for parking.
     * mutate: without the acquire, only load buffering could put a thief's beginning after the end
     * of an owner that saw its steal, and explore does not produce that. */
    uint32_t copied = pb__copied(atomic_load_explicit(&ring->head, memory_order_acquire));
    return atomic_load_explicit(&ring->tail, memory_order_seq_cst) != copied;
}

/* The owner may fill this many slots from its tail on, and then publish them. */
static inline uint32_t pb__steal_ring_room(pb__steal_ring *ring)
{
    /* Acquire pairs with the release that ends a steal: the thief has read the slots. */
    uint64_t head = atomic_load_explicit(&ring->head, memory_order_acquire);
    return ring->capacity - (pb__steal_ring_own_tail(ring) - pb__copied(head));
}

static inline void pb__steal_ring_publish(pb__steal_ring *ring, uint32_t tail)
{
    /* Pairs with the loads of `tail` in has_work and steal. */
    atomic_store_explicit(&ring->tail, tail, memory_order_seq_cst);
}

static inline bool pb__steal_ring_push(pb__steal_ring *ring, pb__task task)
{
    if (PB__UNLIKELY(pb__steal_ring_room(ring) == 0))
        return false;
    uint32_t tail = pb__steal_ring_own_tail(ring);
    *pb__steal_ring_slot(ring, tail) = task;
    pb__steal_ring_publish(ring, tail + 1);
    return true;
}

/* The owner claims up to `most` of its oldest tasks, and may read them until its next push. */
static inline uint32_t pb__steal_ring_claim(pb__steal_ring *ring, uint32_t most, uint32_t *first)
{
    uint32_t tail = pb__steal_ring_own_tail(ring);
    uint64_t head = atomic_load_explicit(&ring->head, memory_order_relaxed);
    for (;;) {
        uint32_t copied = pb__copied(head), taken = pb__taken(head);
        uint32_t count = (uint32_t)pb__min(most, tail - taken);
        if (count == 0)
            return 0;
        uint64_t next = pb__pack_head(copied == taken ? taken + count : copied, taken + count);
        /* Release pairs with the acquire of `head` in begin_steal. */
        if (atomic_compare_exchange_weak_explicit(&ring->head, &head, next, memory_order_release,
                                                  memory_order_relaxed)) {
            *first = taken;
            return count;
        }
    }
}

static inline pb__task pb__steal_ring_pop(pb__steal_ring *ring)
{
    uint32_t index;
    return pb__steal_ring_claim(ring, 1, &index) ? *pb__steal_ring_slot(ring, index) : PB__NO_TASK;
}

/* Takes half of the victim's tasks, rounded up. Returns one, and publishes the rest in `own`. */
pb__task pb__steal_ring_steal(pb__steal_ring *victim, pb__steal_ring *own);

#endif
