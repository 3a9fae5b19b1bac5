/* A bounded queue for many producers and many consumers, after Dmitry Vyukov's. A compare-exchange
 * on `tail` or `head` claims a position, and each cell says whose turn it is: the start of a lap
 * means that it is free on that lap, and one more that it is full. Positions wrap. */
#ifndef PB_QUEUES_MPMC_RING_H
#define PB_QUEUES_MPMC_RING_H

#include "core/basics.h"

typedef struct pb__mpmc_cell {
    atomic_size_t turn;
    pb__task task;
} pb__mpmc_cell;

typedef struct pb__mpmc_ring {
    pb__mpmc_cell *cells;
    size_t mask;
    alignas(PB__LINE) atomic_size_t tail; /* written by producers */
    alignas(PB__LINE) atomic_size_t head; /* written by consumers */
} pb__mpmc_ring;

enum { PB__CELL_FREE, PB__CELL_FULL };

static inline size_t pb__mpmc_lap(const pb__mpmc_ring *ring, size_t position)
{
    return position & ~ring->mask;
}

/* `capacity` is a power of two, and at least 2. */
static inline bool pb__mpmc_init(pb__mpmc_ring *ring, size_t capacity, size_t first)
{
    *ring = (pb__mpmc_ring){calloc(capacity, sizeof *ring->cells), capacity - 1, first, first};
    /* Zeroed cells are already right for lap 0, and their pages stay untouched. */
    for (size_t at = first; ring->cells && first != 0 && at != first + capacity; at++)
        atomic_init(&ring->cells[at & ring->mask].turn, pb__mpmc_lap(ring, at));
    return ring->cells != NULL;
}

static inline void pb__mpmc_destroy(pb__mpmc_ring *ring) { free(ring->cells); }

/* Claims the position at `end`, if its cell is in the state `wanted`. */
PB__INLINE pb__mpmc_cell *pb__mpmc_claim(pb__mpmc_ring *ring, atomic_size_t *end, size_t wanted,
                                         size_t *lap)
{
    size_t position = atomic_load_explicit(end, memory_order_relaxed);
    for (;;) {
        pb__mpmc_cell *cell = &ring->cells[position & ring->mask];
        *lap = pb__mpmc_lap(ring, position);
        /* Acquire pairs with the release that ends a push or a pop of this cell. */
        size_t turn = atomic_load_explicit(&cell->turn, memory_order_acquire);
        ptrdiff_t lead = (ptrdiff_t)(turn - (*lap + wanted));
        if (lead < 0)
            return NULL;
        if (lead > 0)
            position = atomic_load_explicit(end, memory_order_relaxed);
        /* Pairs with the loads in pb__mpmc_has_work. */
        else if (atomic_compare_exchange_weak_explicit(end, &position, position + 1,
                                                       memory_order_seq_cst, memory_order_relaxed))
            return cell;
    }
}

static inline bool pb__mpmc_push(pb__mpmc_ring *ring, pb__task task)
{
    size_t lap;
    pb__mpmc_cell *cell = pb__mpmc_claim(ring, &ring->tail, PB__CELL_FREE, &lap);
    if (!cell)
        return false;
    cell->task = task;
    /* Release pairs with the acquire in pb__mpmc_claim. */
    atomic_store_explicit(&cell->turn, lap + PB__CELL_FULL, memory_order_release);
    return true;
}

static inline pb__task pb__mpmc_pop(pb__mpmc_ring *ring)
{
    size_t lap;
    pb__mpmc_cell *cell = pb__mpmc_claim(ring, &ring->head, PB__CELL_FULL, &lap);
    if (!cell)
        return PB__NO_TASK;
    pb__task task = cell->task;
    /* Release pairs with the acquire in pb__mpmc_claim. */
    atomic_store_explicit(&cell->turn, lap + ring->mask + 1, memory_order_release);
    return task;
}

/* Counts a task from the moment that its position is claimed. */
static inline bool pb__mpmc_has_work(pb__mpmc_ring *ring)
{
    /* Both pair with the claims: acquire for idleness, and seq_cst for parking. */
    size_t head = atomic_load_explicit(&ring->head, memory_order_acquire);
    return atomic_load_explicit(&ring->tail, memory_order_seq_cst) != head;
}

#endif
