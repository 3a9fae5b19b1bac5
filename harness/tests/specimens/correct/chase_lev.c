/* Work stealing over growable Chase-Lev deques, with relaxed accesses and free-standing fences. */
#include <errno.h>
#include <poolbench/backend.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define LOAD(object, order) atomic_load_explicit(&(object), memory_order_##order)
#define STORE(object, value, order) atomic_store_explicit(&(object), value, memory_order_##order)
#define FENCE(order) atomic_thread_fence(memory_order_##order)

enum { FIRST_CAPACITY = 2 };

typedef struct task {
    pb_task_fn fn;
    void *arg;
    struct task *next;
} task;

typedef struct buffer {
    struct buffer *outgrown; /* kept until the end */
    long capacity;
    _Atomic(task *) slots[];
} buffer;

typedef struct worker {
    atomic_long top, bottom;
    _Atomic(buffer *) buffer;
    struct scheduler *scheduler;
    pthread_t thread;
} worker;

typedef struct scheduler {
    atomic_long outstanding;
    atomic_int sleepers;
    pthread_mutex_t lock; /* guards the injected tasks and `done` */
    pthread_cond_t wake, idle;
    task *injected, *injected_last;
    bool done;
    unsigned size;
    worker workers[];
} scheduler;

static _Thread_local worker *current;

static _Atomic(task *) *slot(buffer *a, long index) { return &a->slots[index % a->capacity]; }

static bool make_room(worker *w)
{
    long b = LOAD(w->bottom, relaxed);
    long t = LOAD(w->top, acquire); /* pairs with claim_top */
    buffer *old = LOAD(w->buffer, relaxed);
    if (old && b - t < old->capacity)
        return true;

    long capacity = old ? 2 * old->capacity : FIRST_CAPACITY;
    buffer *grown = calloc(1, sizeof *grown + (size_t)capacity * sizeof grown->slots[0]);
    if (!grown)
        return false;
    grown->outgrown = old;
    grown->capacity = capacity;
    for (long i = t; old && i < b; i++)
        STORE(*slot(grown, i), LOAD(*slot(old, i), relaxed), relaxed);
    STORE(w->buffer, grown, release); /* pairs with the load in steal */
    return true;
}

static void push(worker *w, task *x)
{
    long b = LOAD(w->bottom, relaxed);
    STORE(*slot(LOAD(w->buffer, relaxed), b), x, relaxed);
    FENCE(release); /* pairs with steal's load of bottom */
    STORE(w->bottom, b + 1, relaxed);
}

static bool claim_top(worker *w, long t)
{
    return atomic_compare_exchange_strong_explicit(&w->top, &t, t + 1, memory_order_seq_cst,
                                                   memory_order_relaxed);
}

static task *take(worker *w)
{
    long b = LOAD(w->bottom, relaxed) - 1;
    STORE(w->bottom, b, relaxed);
    FENCE(seq_cst);
    long t = LOAD(w->top, relaxed);
    task *x = t <= b ? LOAD(*slot(LOAD(w->buffer, relaxed), b), relaxed) : NULL;
    if (t < b)
        return x;
    if (t == b && !claim_top(w, t))
        x = NULL;
    STORE(w->bottom, b + 1, relaxed);
    return x;
}

static task *steal(worker *victim)
{
    long t = LOAD(victim->top, acquire);
    FENCE(seq_cst);
    long b = LOAD(victim->bottom, acquire);
    if (t >= b)
        return NULL;
    task *x = LOAD(*slot(LOAD(victim->buffer, acquire), t), relaxed);
    return claim_top(victim, t) ? x : NULL;
}

static task *find_task(worker *w)
{
    scheduler *s = w->scheduler;
    task *x = take(w);
    for (unsigned i = 0; !x && i < s->size; i++) {
        if (&s->workers[i] != w)
            x = steal(&s->workers[i]);
    }
    if (!x) {
        pthread_mutex_lock(&s->lock);
        if ((x = s->injected))
            s->injected = x->next;
        pthread_mutex_unlock(&s->lock);
    }
    return x;
}

static bool work_in_sight(scheduler *s)
{
    for (unsigned i = 0; i < s->size; i++) {
        if (LOAD(s->workers[i].top, relaxed) < LOAD(s->workers[i].bottom, relaxed))
            return true;
    }
    return s->injected != NULL;
}

/* Returns false once the pool is done. */
static bool rest(scheduler *s)
{
    pthread_mutex_lock(&s->lock);
    atomic_fetch_add_explicit(&s->sleepers, 1, memory_order_relaxed);
    FENCE(seq_cst);
    if (!s->done && !work_in_sight(s))
        pthread_cond_wait(&s->wake, &s->lock);
    atomic_fetch_sub_explicit(&s->sleepers, 1, memory_order_relaxed);
    bool done = s->done;
    pthread_mutex_unlock(&s->lock);
    return !done;
}

static void wake_thief(scheduler *s)
{
    FENCE(seq_cst); /* pairs with the fence in rest */
    if (LOAD(s->sleepers, relaxed) == 0)
        return;
    pthread_mutex_lock(&s->lock);
    pthread_cond_signal(&s->wake);
    pthread_mutex_unlock(&s->lock);
}

static void run(scheduler *s, task *x)
{
    x->fn(x->arg);
    free(x);
    /* Pairs with the load in quiesce. */
    if (atomic_fetch_sub_explicit(&s->outstanding, 1, memory_order_release) == 1) {
        pthread_mutex_lock(&s->lock);
        pthread_cond_broadcast(&s->idle);
        pthread_mutex_unlock(&s->lock);
    }
}

static void *worker_loop(void *arg)
{
    worker *w = current = arg;
    do {
        for (task *x = find_task(w); x; x = find_task(w))
            run(w->scheduler, x);
    } while (rest(w->scheduler));
    return NULL;
}

static void inject(scheduler *s, task *x)
{
    pthread_mutex_lock(&s->lock);
    *(s->injected ? &s->injected_last->next : &s->injected) = x;
    s->injected_last = x;
    pthread_cond_signal(&s->wake);
    pthread_mutex_unlock(&s->lock);
}

static pb_status spawn(void *pool, pb_task_fn fn, void *arg)
{
    scheduler *s = pool;
    worker *w = current && current->scheduler == s ? current : NULL;
    task *x = !w || make_room(w) ? malloc(sizeof *x) : NULL;
    if (!x)
        return PB_NO_MEMORY;
    *x = (task){fn, arg, NULL};
    atomic_fetch_add_explicit(&s->outstanding, 1, memory_order_relaxed);
    if (w) {
        push(w, x);
        wake_thief(s);
    } else {
        inject(s, x);
    }
    return PB_OK;
}

static void quiesce(void *pool)
{
    scheduler *s = pool;
    pthread_mutex_lock(&s->lock);
    while (LOAD(s->outstanding, acquire) != 0)
        pthread_cond_wait(&s->idle, &s->lock);
    pthread_mutex_unlock(&s->lock);
}

static void dismantle(scheduler *s, unsigned started)
{
    pthread_mutex_lock(&s->lock);
    s->done = true;
    pthread_cond_broadcast(&s->wake);
    pthread_mutex_unlock(&s->lock);
    for (unsigned i = 0; i < started; i++)
        pthread_join(s->workers[i].thread, NULL);
    for (unsigned i = 0; i < started; i++) {
        buffer *a = LOAD(s->workers[i].buffer, relaxed);
        while (a) {
            buffer *outgrown = a->outgrown;
            free(a);
            a = outgrown;
        }
    }
    pthread_cond_destroy(&s->idle);
    pthread_cond_destroy(&s->wake);
    pthread_mutex_destroy(&s->lock);
    free(s);
}

static void scheduler_free(void *pool)
{
    scheduler *s = pool;
    quiesce(s);
    dismantle(s, s->size);
}

static void *scheduler_new(const pb_config *config)
{
    scheduler *s = calloc(1, sizeof *s + config->workers * sizeof(worker));
    if (!s)
        return NULL;
    s->size = config->workers;
    pthread_mutex_init(&s->lock, NULL);
    pthread_cond_init(&s->wake, NULL);
    pthread_cond_init(&s->idle, NULL);
    for (unsigned i = 0; i < s->size; i++) {
        s->workers[i].scheduler = s;
        if (pthread_create(&s->workers[i].thread, NULL, worker_loop, &s->workers[i]) != 0) {
            dismantle(s, i);
            errno = EAGAIN;
            return NULL;
        }
    }
    return s;
}

PB_BACKEND(.name = "growable-deques", .create = scheduler_new, .submit = spawn,
           .wait_idle = quiesce, .destroy = scheduler_free);
