/* Each worker has a slot for its newest task, in front of a fixed first-in-first-out ring of which
 * thieves take half. What does not fit, and what comes from outside, goes to a shared list. */
#include <errno.h>
#include <poolbench/backend.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

#define RING_SIZE 4U
#define FIRST_INDEX UINT32_MAX /* wraps at the first push */
#define MAX_SLOT_STREAK 3

struct notified {
    pb_task_fn poll;
    void *state;
    struct notified *link;
};

/* Entries from `copying` up to `front` belong to a thief that has not finished copying them. */
struct cursor {
    uint32_t copying, front;
};

struct core {
    _Atomic uint64_t head; /* a cursor; every change is acq_rel, and pairs with load_head */
    _Atomic uint32_t tail; /* written by the owner */
    struct notified *ring[RING_SIZE];
    _Atomic(struct notified *) slot;
    unsigned slot_streak, tick;
    struct runtime *runtime;
    pthread_t thread;
};

struct runtime {
    sem_t permits; /* one for each queued task */
    atomic_bool shutdown;
    atomic_size_t alive;
    pthread_mutex_t shared_lock, idle_lock;
    pthread_cond_t idle;
    struct notified *shared, **shared_end;
    unsigned cores_wanted, cores_started;
    struct core cores[];
};

static __thread struct core *this_core;

static uint64_t pack(struct cursor c) { return (uint64_t)c.copying << 32 | c.front; }

static struct cursor load_head(struct core *core)
{
    uint64_t bits = atomic_load_explicit(&core->head, memory_order_acquire);
    return (struct cursor){(uint32_t)(bits >> 32), (uint32_t)bits};
}

static bool move_head(struct core *core, struct cursor from, struct cursor to)
{
    uint64_t expected = pack(from);
    return atomic_compare_exchange_strong_explicit(&core->head, &expected, pack(to),
                                                   memory_order_acq_rel, memory_order_acquire);
}

static void shared_push(struct runtime *rt, struct notified *task)
{
    pthread_mutex_lock(&rt->shared_lock);
    *rt->shared_end = task;
    rt->shared_end = &task->link;
    pthread_mutex_unlock(&rt->shared_lock);
}

static struct notified *shared_pop(struct runtime *rt)
{
    pthread_mutex_lock(&rt->shared_lock);
    struct notified *task = rt->shared;
    if (task && !(rt->shared = task->link))
        rt->shared_end = &rt->shared;
    pthread_mutex_unlock(&rt->shared_lock);
    return task;
}

static void push_back(struct core *core, struct notified *task)
{
    struct cursor head = load_head(core);
    uint32_t tail = atomic_load_explicit(&core->tail, memory_order_relaxed);
    if (tail - head.copying >= RING_SIZE) {
        shared_push(core->runtime, task);
        return;
    }
    core->ring[tail % RING_SIZE] = task;
    atomic_store_explicit(&core->tail, tail + 1, memory_order_release); /* pairs with steal_half */
}

static struct notified *pop_front(struct core *core)
{
    for (;;) {
        struct cursor head = load_head(core);
        if (head.front == atomic_load_explicit(&core->tail, memory_order_relaxed))
            return NULL;
        struct cursor next = {head.copying, head.front + 1};
        if (head.copying == head.front)
            next.copying = next.front;
        if (move_head(core, head, next))
            return core->ring[head.front % RING_SIZE];
    }
}

static struct notified *steal_half(struct core *thief, struct core *victim)
{
    struct cursor head = load_head(victim);
    uint32_t count = atomic_load_explicit(&victim->tail, memory_order_acquire) - head.front;
    count -= count / 2;
    if (count == 0 || head.copying != head.front ||
        !move_head(victim, head, (struct cursor){head.front, head.front + count}))
        return NULL;

    struct notified *first = victim->ring[head.front % RING_SIZE];
    for (uint32_t i = 1; i < count; i++)
        push_back(thief, victim->ring[(head.front + i) % RING_SIZE]);
    do {
        head = load_head(victim);
    } while (!move_head(victim, head, (struct cursor){head.front, head.front}));
    return first;
}

static struct notified *swap_slot(struct core *core, struct notified *task)
{
    return atomic_exchange_explicit(&core->slot, task, memory_order_acq_rel); /* with itself */
}

static struct notified *next_task(struct core *core)
{
    struct runtime *rt = core->runtime;
    struct notified *task = NULL;
    if (core->slot_streak++ < MAX_SLOT_STREAK && (task = swap_slot(core, NULL)))
        return task;
    core->slot_streak = 0;

    if (core->tick++ % 2 == 1)
        task = shared_pop(rt);
    if (!task)
        task = pop_front(core);
    if (!task)
        task = shared_pop(rt);
    for (unsigned i = 0; !task && i < rt->cores_wanted; i++) {
        if (&rt->cores[i] != core)
            task = steal_half(core, &rt->cores[i]);
    }
    for (unsigned i = 0; !task && i < rt->cores_wanted; i++)
        task = swap_slot(&rt->cores[i], NULL);
    return task;
}

static void *run_core(void *arg)
{
    struct core *core = this_core = arg;
    struct runtime *rt = core->runtime;
    for (;;) {
        if (sem_wait(&rt->permits) != 0)
            continue;
        if (atomic_load(&rt->shutdown))
            return NULL;
        struct notified *task;
        while (!(task = next_task(core)))
            sched_yield();
        task->poll(task->state);
        free(task);
        if (atomic_fetch_sub(&rt->alive, 1) == 1) {
            pthread_mutex_lock(&rt->idle_lock);
            pthread_cond_broadcast(&rt->idle);
            pthread_mutex_unlock(&rt->idle_lock);
        }
    }
}

static pb_status schedule(void *handle, pb_task_fn poll, void *state)
{
    struct runtime *rt = handle;
    struct notified *task = malloc(sizeof(struct notified));
    if (!task)
        return PB_NO_MEMORY;
    *task = (struct notified){.poll = poll, .state = state};
    atomic_fetch_add(&rt->alive, 1);
    if (!this_core || this_core->runtime != rt)
        shared_push(rt, task);
    else if ((task = swap_slot(this_core, task)))
        push_back(this_core, task);
    sem_post(&rt->permits);
    return PB_OK;
}

static void block_until_idle(void *handle)
{
    struct runtime *rt = handle;
    pthread_mutex_lock(&rt->idle_lock);
    while (atomic_load(&rt->alive) != 0)
        pthread_cond_wait(&rt->idle, &rt->idle_lock);
    pthread_mutex_unlock(&rt->idle_lock);
}

static void drop(void *handle)
{
    struct runtime *rt = handle;
    block_until_idle(rt);
    atomic_store(&rt->shutdown, true);
    for (unsigned i = 0; i < rt->cores_started; i++)
        sem_post(&rt->permits);
    for (unsigned i = 0; i < rt->cores_started; i++)
        pthread_join(rt->cores[i].thread, NULL);
    sem_destroy(&rt->permits);
    pthread_cond_destroy(&rt->idle);
    pthread_mutex_destroy(&rt->idle_lock);
    pthread_mutex_destroy(&rt->shared_lock);
    free(rt);
}

static void *build(const pb_config *config)
{
    struct runtime *rt = calloc(1, sizeof(struct runtime) + config->workers * sizeof(struct core));
    if (!rt)
        return NULL;
    rt->shared_end = &rt->shared;
    rt->cores_wanted = config->workers;
    sem_init(&rt->permits, 0, 0);
    pthread_mutex_init(&rt->shared_lock, NULL);
    pthread_mutex_init(&rt->idle_lock, NULL);
    pthread_cond_init(&rt->idle, NULL);

    /* No worker looks at another's core before the first task. */
    for (; rt->cores_started < rt->cores_wanted; rt->cores_started++) {
        struct core *core = &rt->cores[rt->cores_started];
        core->runtime = rt;
        atomic_init(&core->head, pack((struct cursor){FIRST_INDEX, FIRST_INDEX}));
        atomic_init(&core->tail, FIRST_INDEX);
        if (pthread_create(&core->thread, NULL, run_core, core) != 0) {
            drop(rt);
            errno = EAGAIN;
            return NULL;
        }
    }
    return rt;
}

PB_BACKEND(.name = "steal-half", .create = build, .submit = schedule, .wait_idle = block_until_idle,
           .destroy = drop);
