/* GLib: an exclusive GThreadPool. It cannot wait for idle, and takes no tasks once it is being
 * freed, so the adapter counts what is pending. */
#include "peer.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>

enum { PACKED_ARG_BITS = 56, PACKED_FUNCTIONS = 8 };

typedef struct glib_pool {
    GThreadPool *threads;
    /* GLib queues one pointer a task. An index into these shares that word with the argument, which
     * saves the allocation that a program with one kind of task would not make. */
    gpointer functions[PACKED_FUNCTIONS];
    GMutex lock;
    GCond idle;
    _Alignas(128) gint pending;
} glib_pool;

typedef struct boxed_task {
    pb_task_fn fn;
    void *arg;
} boxed_task;

static PEER_THREAD_LOCAL const glib_pool *current_pool;

static bool is_inside(void *self) { return current_pool == self; }

static void run_boxed(void *arg)
{
    boxed_task task = *(boxed_task *)arg;
    g_free(arg);
    task.fn(task.arg);
}

/* NULL if the task does not fit in a word. No task packs to NULL, which GLib would refuse. */
static gpointer pack(glib_pool *pool, pb_task_fn fn, void *arg)
{
    gpointer function = (gpointer)(uintptr_t)fn;
    for (uintptr_t i = 0; i < PACKED_FUNCTIONS && (uintptr_t)arg >> PACKED_ARG_BITS == 0; i++) {
        if (!g_atomic_pointer_get(&pool->functions[i]))
            g_atomic_pointer_compare_and_exchange(&pool->functions[i], NULL, function);
        if (g_atomic_pointer_get(&pool->functions[i]) == function)
            return (gpointer)((i + 1) << PACKED_ARG_BITS | (uintptr_t)arg);
    }
    return NULL;
}

static void run(gpointer packed, gpointer self)
{
    glib_pool *pool = self;
    uintptr_t index = (uintptr_t)packed >> PACKED_ARG_BITS;
    pb_task_fn fn = (pb_task_fn)(uintptr_t)g_atomic_pointer_get(&pool->functions[index - 1]);
    current_pool = pool;
    fn((void *)((uintptr_t)packed ^ index << PACKED_ARG_BITS));
    current_pool = NULL;
    if (g_atomic_int_dec_and_test(&pool->pending)) {
        g_mutex_lock(&pool->lock);
        g_cond_broadcast(&pool->idle);
        g_mutex_unlock(&pool->lock);
    }
}

static pb_status submit(void *self, pb_task_fn fn, void *arg)
{
    glib_pool *pool = self;
    gpointer packed = pack(pool, fn, arg);
    if (!packed)
        packed = pack(pool, run_boxed, g_memdup2(&(boxed_task){fn, arg}, sizeof(boxed_task)));
    g_atomic_int_inc(&pool->pending);
    g_thread_pool_push(pool->threads, packed, NULL); /* queues the task even when it fails */
    return PB_OK;
}

static void wait_idle(void *self)
{
    glib_pool *pool = self;
    g_mutex_lock(&pool->lock);
    while (g_atomic_int_get(&pool->pending) != 0)
        g_cond_wait(&pool->idle, &pool->lock);
    g_mutex_unlock(&pool->lock);
}

static void destroy(void *self)
{
    glib_pool *pool = self;
    wait_idle(pool);
    if (pool->threads)
        g_thread_pool_free(pool->threads, FALSE, TRUE);
    g_cond_clear(&pool->idle);
    g_mutex_clear(&pool->lock);
    g_aligned_free(pool);
}

static void *create(const pb_config *config)
{
    glib_pool *pool = g_aligned_alloc0(1, sizeof *pool, _Alignof(glib_pool));
    pool->functions[0] = (gpointer)(uintptr_t)run_boxed;
    g_mutex_init(&pool->lock);
    g_cond_init(&pool->idle);
    g_autoptr(GError) error = NULL;
    size_t old_stack_size = peer_set_default_stack(config->stack_size);
    pool->threads = g_thread_pool_new(run, pool, (gint)config->workers, TRUE, &error);
    peer_set_default_stack(old_stack_size);
    if (!error)
        return pool;
    destroy(pool);
    errno = EAGAIN;
    return NULL;
}

static const char *version(void)
{
    static char text[48];
    snprintf(text, sizeof text, "%u.%u.%u", glib_major_version, glib_minor_version,
             glib_micro_version);
    return text;
}

PB_BACKEND(.name = "glib", .summary = PEER_SUMMARY, .lacks = PB_LACKS_CLEAN_FAILURE,
           .traits = PB_TRAIT_THREADS_OUTLIVE, .create = create, .destroy = destroy,
           .submit = submit, .wait_idle = wait_idle, .is_inside = is_inside, .version = version);
