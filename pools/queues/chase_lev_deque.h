/* A growable work-stealing deque (Chase and Lev, SPAA 2005). The owner pushes and pops at the
 * bottom, and thieves take from the top. They meet only over the last task, which a
 * compare-exchange on `top` settles. Indices wrap, so only their differences mean anything. */
#ifndef PB_QUEUES_CHASE_LEV_DEQUE_H
#define PB_QUEUES_CHASE_LEV_DEQUE_H

#include "core/basics.h"

typedef struct pb__deque_buffer pb__deque_buffer;

typedef struct pb__chase_lev_deque {
    alignas(PB__LINE) atomic_size_t bottom; /* written by the owner */
    _Atomic(pb__deque_buffer *) buffer;     /* written by the owner; NULL until the first push */
    size_t first_capacity;
    alignas(PB__LINE) atomic_size_t top; /* written by whoever takes the oldest task */
    atomic_uint readers;                 /* thieves that may hold an outgrown buffer */
} pb__chase_lev_deque;

void pb__chase_lev_init(pb__chase_lev_deque *deque, size_t capacity, size_t first_index);
void pb__chase_lev_destroy(pb__chase_lev_deque *deque);

/* For the owner. A push fails only for lack of memory. */
bool pb__chase_lev_push(pb__chase_lev_deque *deque, pb__task task);
pb__task pb__chase_lev_pop(pb__chase_lev_deque *deque);

/* For anyone. A steal that loses a race gives no task. */
pb__task pb__chase_lev_steal(pb__chase_lev_deque *deque);
size_t pb__chase_lev_length(pb__chase_lev_deque *deque);

#endif
