/* pthreadpool: parallel loops only, in which the caller is one of the N threads. */
#include "peer.h"

#include <pthreadpool.h>

typedef struct loop {
    pb_range_fn body;
    void *arg;
} loop;

/* The pool runs one loop at a time, so a loop within a loop would wait for itself. */
static PEER_THREAD_LOCAL bool in_loop;

static void run_tile(void *arg, size_t begin, size_t size)
{
    const loop *work = arg;
    in_loop = true;
    work->body(work->arg, begin, begin + size);
    in_loop = false;
}

static void parallel_for(void *self, size_t count, size_t grain, pb_range_fn body, void *arg)
{
    if (count == 0)
        return;
    if (in_loop) {
        body(arg, 0, count);
        return;
    }
    size_t tile = peer_piece_size(count, grain, pthreadpool_get_threads_count(self));
    pthreadpool_parallelize_1d_tile_1d(self, run_tile, &(loop){body, arg}, count, tile, 0);
}

static void enter(void *self, pb_task_fn root, void *arg)
{
    (void)self;
    root(arg);
}

static void *create(const pb_config *config)
{
    size_t old_stack_size = peer_set_default_stack(config->stack_size);
    pthreadpool_t pool = pthreadpool_create(config->workers);
    peer_set_default_stack(old_stack_size);
    return pool;
}

static void destroy(void *self) { pthreadpool_destroy(self); }

/* The library has no version of its own, so this is its package's. */
static const char *version(void) { return PEER_VERSION; }

PB_BACKEND(.name = "pthreadpool", .summary = PEER_SUMMARY, .lacks = PB_LACKS_CLEAN_FAILURE,
           .create = create, .destroy = destroy, .parallel_for = parallel_for, .enter = enter,
           .version = version);
