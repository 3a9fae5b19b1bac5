#include "direct.h"

#include <glib.h>

static GThreadPool *pool;
static GAsyncQueue *finished;
static uint64_t tree_parents;
static _Alignas(128) gint unfinished;

/* Plus one, since GLib refuses NULL. */
static void push(uint64_t number) { g_thread_pool_push(pool, GSIZE_TO_POINTER(number + 1), NULL); }

static void run(gpointer data, gpointer unused)
{
    (void)unused;
    uint64_t number = GPOINTER_TO_SIZE(data) - 1;
    direct_task(number);
    if (number < tree_parents) {
        push(2 * number + 1);
        push(2 * number + 2);
    }
    if (g_atomic_int_dec_and_test(&unfinished))
        g_async_queue_push(finished, data);
}

void direct_start(unsigned workers, bool joins)
{
    (void)joins;
    finished = g_async_queue_new();
    pool = g_thread_pool_new(run, NULL, (gint)workers, TRUE, NULL);
}

void direct_flat(uint64_t tasks)
{
    unfinished = (gint)tasks;
    for (uint64_t number = 0; number < tasks; number++)
        push(number);
    g_async_queue_pop(finished);
}

void direct_nested(uint64_t parents)
{
    tree_parents = parents;
    unfinished = (gint)(2 * parents + 1);
    push(0);
    g_async_queue_pop(finished);
}
