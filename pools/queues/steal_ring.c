#include "queues/steal_ring.h"

static uint32_t begin_steal(pb__steal_ring *victim, uint32_t most, uint32_t *first)
{
    /* Acquire pairs with the claims, so that `tail` is read no older than the claimer saw it. */
    uint64_t head = atomic_load_explicit(&victim->head, memory_order_acquire);
    uint32_t taken = pb__taken(head);
    /* Acquire pairs with pb__steal_ring_publish: the slots are filled. */
    uint32_t length = atomic_load_explicit(&victim->tail, memory_order_acquire) - taken;
    uint32_t count = (uint32_t)pb__min(length - length / 2, most);
    *first = taken;
    /* Relaxed: nobody counts on this claim before the release that ends the steal. */
    bool claimed = count > 0 && pb__copied(head) == taken &&
                   atomic_compare_exchange_strong_explicit(
                       &victim->head, &head, pb__pack_head(taken, taken + count),
                       memory_order_relaxed, memory_order_relaxed);
    return claimed ? count : 0;
}

static void end_steal(pb__steal_ring *victim)
{
    uint64_t head = atomic_load_explicit(&victim->head, memory_order_relaxed);
    /* Release pairs with the acquires of `head` here, in room and in has_work. */
    while (!atomic_compare_exchange_weak_explicit(&victim->head, &head,
                                                  pb__pack_head(pb__taken(head), pb__taken(head)),
                                                  memory_order_release, memory_order_relaxed)) {
    }
}

pb__task pb__steal_ring_steal(pb__steal_ring *victim, pb__steal_ring *own)
{
    uint32_t first, count = begin_steal(victim, pb__steal_ring_room(own) + 1, &first);
    if (count == 0)
        return PB__NO_TASK;
    pb__task oldest = *pb__steal_ring_slot(victim, first);
    uint32_t tail = pb__steal_ring_own_tail(own);
    for (uint32_t i = 1; i < count; i++)
        *pb__steal_ring_slot(own, tail++) = *pb__steal_ring_slot(victim, first + i);
    end_steal(victim);
    if (count > 1)
        pb__steal_ring_publish(own, tail);
    return oldest;
}
