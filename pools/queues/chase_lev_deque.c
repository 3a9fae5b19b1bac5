#include "queues/chase_lev_deque.h"

/* A slow thief may read a slot as it is rewritten, and then loses its compare-exchange. So slots
 * are atomic; they are relaxed, because `bottom` and `buffer` publish them. */
typedef struct slot {
    _Atomic(pb_task_fn) fn;
    _Atomic(void *) arg;
} slot;

struct pb__deque_buffer {
    size_t mask;
    pb__deque_buffer *outgrown; /* the owner's alone */
    slot slots[];
};

static pb__task read_slot(pb__deque_buffer *buffer, size_t index)
{
    slot *at = &buffer->slots[index & buffer->mask];
    return (pb__task){atomic_load_explicit(&at->fn, memory_order_relaxed),
                      atomic_load_explicit(&at->arg, memory_order_relaxed)};
}

static void write_slot(pb__deque_buffer *buffer, size_t index, pb__task task)
{
    slot *at = &buffer->slots[index & buffer->mask];
    atomic_store_explicit(&at->fn, task.fn, memory_order_relaxed);
    atomic_store_explicit(&at->arg, task.arg, memory_order_relaxed);
}

static ptrdiff_t distance(size_t top, size_t bottom) { return (ptrdiff_t)(bottom - top); }

/* Relaxed: only the owner writes these two. */
static size_t own_bottom(pb__chase_lev_deque *deque)
{
    return atomic_load_explicit(&deque->bottom, memory_order_relaxed);
}

static pb__deque_buffer *own_buffer(pb__chase_lev_deque *deque)
{
    return atomic_load_explicit(&deque->buffer, memory_order_relaxed);
}

static void free_buffers(pb__deque_buffer *buffer)
{
    for (pb__deque_buffer *outgrown; buffer; buffer = outgrown) {
        outgrown = buffer->outgrown;
        free(buffer);
    }
}

void pb__chase_lev_init(pb__chase_lev_deque *deque, size_t capacity, size_t first_index)
{
    *deque = (pb__chase_lev_deque){
        .bottom = first_index, .first_capacity = capacity, .top = first_index};
}

void pb__chase_lev_destroy(pb__chase_lev_deque *deque) { free_buffers(own_buffer(deque)); }

PB__OUT_OF_LINE static pb__deque_buffer *grow(pb__chase_lev_deque *deque, size_t top, size_t bottom)
{
    pb__deque_buffer *old = own_buffer(deque);
    size_t capacity = old ? 2 * (old->mask + 1) : deque->first_capacity;
    pb__deque_buffer *grown = calloc(1, sizeof *grown + capacity * sizeof(slot));
    if (!grown)
        return NULL;
    grown->mask = capacity - 1;
    for (size_t index = top; old && index != bottom; index++)
        write_slot(grown, index, read_slot(old, index));
    /* Pairs with a thief's count of itself and load of `buffer`: either it is seen here, or it sees
     * the new buffer. Those that are kept add up to less than the one in use. */
    atomic_store_explicit(&deque->buffer, grown, memory_order_seq_cst);
    if (atomic_load_explicit(&deque->readers, memory_order_seq_cst) == 0)
        free_buffers(old);
    else
        grown->outgrown = old;
    return grown;
}

bool pb__chase_lev_push(pb__chase_lev_deque *deque, pb__task task)
{
    size_t bottom = own_bottom(deque);
    /* Acquire pairs with take_top: the thief has read the slot that is about to be reused.
     * mutate: only load buffering would show this, and explore does not produce it. */
    size_t top = atomic_load_explicit(&deque->top, memory_order_acquire);
    pb__deque_buffer *buffer = own_buffer(deque);
    if (PB__UNLIKELY(!buffer || bottom - top > buffer->mask) &&
        !(buffer = grow(deque, top, bottom)))
        return false;
    write_slot(buffer, bottom, task);
    /* Pairs with the load in measure: it publishes the slot, and is seq_cst for parking. */
    atomic_store_explicit(&deque->bottom, bottom + 1, memory_order_seq_cst);
    return true;
}

static bool take_top(pb__chase_lev_deque *deque, size_t top)
{
    /* Release pairs with the loads of `top` in push and, for idleness, in measure. The seq_cst
     * loads in pop and measure order each other by the values that they read, so this need not.
     * mutate: only load buffering would show this, and explore does not produce it. */
    return atomic_compare_exchange_strong_explicit(&deque->top, &top, top + 1, memory_order_release,
                                                   memory_order_relaxed);
}

pb__task pb__chase_lev_pop(pb__chase_lev_deque *deque)
{
    size_t last = own_bottom(deque) - 1;
    /* Relaxed: `top` only rises, so a deque that looks empty to its owner is. */
    if (distance(atomic_load_explicit(&deque->top, memory_order_relaxed), last) < 0)
        return PB__NO_TASK;
    /* The store and the load pair with a thief's two loads in measure: of two threads that reach
     * for one task, at least one sees the other. */
    atomic_store_explicit(&deque->bottom, last, memory_order_seq_cst);
    size_t top = atomic_load_explicit(&deque->top, memory_order_seq_cst);
    if (distance(top, last) > 0)
        return read_slot(own_buffer(deque), last);
    bool won = top == last && take_top(deque, top);
    /* Relaxed: the deque is empty now, so this publishes nothing. */
    atomic_store_explicit(&deque->bottom, last + 1, memory_order_relaxed);
    return won ? read_slot(own_buffer(deque), last) : PB__NO_TASK;
}

static size_t measure(pb__chase_lev_deque *deque, size_t *top)
{
    /* Both pair with the store and the load in pop, and the second with the store in push. */
    *top = atomic_load_explicit(&deque->top, memory_order_seq_cst);
    ptrdiff_t length = distance(*top, atomic_load_explicit(&deque->bottom, memory_order_seq_cst));
    return length > 0 ? (size_t)length : 0;
}

size_t pb__chase_lev_length(pb__chase_lev_deque *deque)
{
    size_t top;
    return measure(deque, &top);
}

pb__task pb__chase_lev_steal(pb__chase_lev_deque *deque)
{
    size_t top;
    if (measure(deque, &top) == 0)
        return PB__NO_TASK;
    /* All three pair with the store and the load in grow. */
    atomic_fetch_add_explicit(&deque->readers, 1, memory_order_seq_cst);
    pb__task task = read_slot(atomic_load_explicit(&deque->buffer, memory_order_seq_cst), top);
    atomic_fetch_sub_explicit(&deque->readers, 1, memory_order_release);
    return take_top(deque, top) ? task : PB__NO_TASK;
}
