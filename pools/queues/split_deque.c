#include "queues/split_deque.h"

/* How long a thief waits for an answer before it forces one: about what forcing costs. */
enum { PATIENCE_NS = 3000, GAP_NS = 250 };

/* Relaxed, like every access to `floor` and `ceiling`: the lock or the heavy fence orders them. */
static void set_limits(pb__split_deque *deque, ptrdiff_t floor, ptrdiff_t ceiling)
{
    atomic_store_explicit(&deque->floor, floor, memory_order_relaxed);
    atomic_store_explicit(&deque->ceiling, ceiling, memory_order_relaxed);
}

static void ask(pb__split_deque *deque) { set_limits(deque, PTRDIFF_MAX, 0); }

static bool is_asked(pb__split_deque *deque)
{
    return atomic_load_explicit(&deque->ceiling, memory_order_relaxed) == 0;
}

static ptrdiff_t locked_top(pb__split_deque *deque)
{
    return atomic_load_explicit(&deque->top, memory_order_relaxed);
}

static void set_top(pb__split_deque *deque, ptrdiff_t top)
{
    /* Release pairs with the acquire in pb__split_deque_length, for idleness. */
    atomic_store_explicit(&deque->top, top, memory_order_release);
}

/* Answers any request. */
static void set_split(pb__split_deque *deque, ptrdiff_t split)
{
    deque->split = split;
    set_limits(deque, deque->always_locked ? PTRDIFF_MAX : split, deque->capacity);
}

/* Makes the older half of the tasks below `bottom` public. */
static void share(pb__split_deque *deque, ptrdiff_t bottom)
{
    ptrdiff_t top = locked_top(deque);
    set_split(deque, bottom > top ? top + (bottom - top + 1) / 2 : top);
}

bool pb__split_deque_init(pb__split_deque *deque, size_t capacity, bool has_heavy_fence)
{
    *deque = (pb__split_deque){.slots = malloc(capacity * sizeof *deque->slots),
                               .capacity = (ptrdiff_t)capacity,
                               .always_locked = !has_heavy_fence};
    pthread_mutex_init(&deque->lock, NULL);
    share(deque, 0);
    return deque->slots != NULL;
}

void pb__split_deque_destroy(pb__split_deque *deque)
{
    pthread_mutex_destroy(&deque->lock);
    free(deque->slots);
}

size_t pb__split_deque_length(pb__split_deque *deque)
{
    /* Pairs with pb__split_deque_set_bottom, and with the producer's fence for parking. */
    ptrdiff_t bottom = atomic_load_explicit(&deque->bottom, memory_order_seq_cst);
    /* Pairs with set_top. It comes second, so as not to be from before the deque started again. */
    ptrdiff_t top = atomic_load_explicit(&deque->top, memory_order_acquire);
    return bottom > top ? (size_t)(bottom - top) : 0;
}

/* Ends the owner's turn at the lock. An empty deque starts again from slot 0. */
static void settle(pb__split_deque *deque, ptrdiff_t bottom)
{
    if (bottom == locked_top(deque))
        bottom = 0;
    pb__split_deque_set_bottom(deque, bottom);
    if (bottom == 0)
        set_top(deque, 0);
    share(deque, bottom);
    pthread_mutex_unlock(&deque->lock);
}

bool pb__split_deque_push(pb__split_deque *deque, pb__task task)
{
    if (is_asked(deque)) {
        pb__lock_soon(&deque->lock);
        settle(deque, pb__split_deque_own_bottom(deque));
    }
    ptrdiff_t bottom = pb__split_deque_own_bottom(deque);
    if (bottom == deque->capacity)
        return false;
    deque->slots[bottom] = task;
    pb__split_deque_set_bottom(deque, bottom + 1);
    return true;
}

pb__task pb__split_deque_pop_locked(pb__split_deque *deque, ptrdiff_t last)
{
    if (last < 0) {
        pb__split_deque_set_bottom(deque, 0);
        return PB__NO_TASK;
    }
    pb__lock_soon(&deque->lock);
    bool stolen = last < locked_top(deque);
    settle(deque, last + stolen);
    return stolen ? PB__NO_TASK : deque->slots[last];
}

pb__task pb__split_deque_pop_oldest(pb__split_deque *deque)
{
    pb__task task = PB__NO_TASK;
    pb__lock_soon(&deque->lock);
    ptrdiff_t top = locked_top(deque), bottom = pb__split_deque_own_bottom(deque);
    if (top < bottom) {
        task = deque->slots[top];
        set_top(deque, top + 1);
    }
    settle(deque, bottom);
    return task;
}

void pb__split_deque_share_all(pb__split_deque *deque)
{
    if (pb__split_deque_length(deque) == 0)
        return;
    pb__lock_soon(&deque->lock);
    set_split(deque, pb__split_deque_own_bottom(deque));
    pthread_mutex_unlock(&deque->lock);
}

/* Shares on behalf of an owner that is blocked, descheduled or deep in a long task. */
static void force_share(pb__split_deque *deque)
{
    if (!deque->always_locked) {
        ask(deque);
        /* Pairs with the light fence in pop: a pop is either seen below, or sees the request. */
        deque->always_locked = !pb__heavy_fence();
    }
    share(deque, locked_top(deque) + (ptrdiff_t)pb__split_deque_length(deque));
}

/* Asks for tasks, and waits a little with the lock released. False if no answer came. */
static bool ask_and_wait(pb__split_deque *deque)
{
    ask(deque);
    pthread_mutex_unlock(&deque->lock);
    int64_t now = pb__now_ns(), end = now + PATIENCE_NS;
    while (now < end && is_asked(deque))
        now = pb__spin_until(now + GAP_NS);
    pb__lock_soon(&deque->lock);
    return !is_asked(deque);
}

size_t pb__split_deque_steal(pb__split_deque *deque, pb__task *tasks, size_t most, size_t shares)
{
    if (pb__split_deque_length(deque) == 0 || pthread_mutex_trylock(&deque->lock) != 0)
        return 0;
    if (locked_top(deque) == deque->split && (deque->always_locked || !ask_and_wait(deque)) &&
        locked_top(deque) == deque->split && pb__split_deque_length(deque) > 0)
        force_share(deque);
    ptrdiff_t top = locked_top(deque);
    size_t count = pb__min(((size_t)(deque->split - top) + shares - 1) / shares, most);
    for (size_t i = 0; i < count; i++)
        tasks[count - 1 - i] = deque->slots[top++];
    set_top(deque, top);
    pthread_mutex_unlock(&deque->lock);
    return count;
}
