/* libuv: the process's one pool, fed by uv_queue_work. The thread that submits is the loop's. */
#include "peer.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum { MAX_THREADS = 1024, REQUESTS_PER_BLOCK = 1024 };

typedef struct request {
    uv_work_t work; /* work.data links the spare ones */
    pb_task_fn fn;
    void *arg;
} request;

typedef struct block {
    struct block *next;
    request requests[REQUESTS_PER_BLOCK];
} block;

typedef struct libuv_pool {
    uv_loop_t loop;
    request *spare;
    block *blocks;
    uint64_t ran_out_ns; /* when it last had no spare */
} libuv_pool;

static PEER_THREAD_LOCAL const uv_loop_t *current_loop;

static bool is_inside(void *self) { return current_loop == &((libuv_pool *)self)->loop; }

static void run(uv_work_t *work)
{
    const request *task = (request *)work;
    current_loop = work->loop;
    task->fn(task->arg);
}

static void keep_spare(libuv_pool *pool, request *task)
{
    task->work.data = pool->spare;
    pool->spare = task;
}

static void reap(uv_work_t *work, int status)
{
    (void)status;
    keep_spare((libuv_pool *)work->loop, (request *)work);
}

/* A request is ours again only once the loop has reaped it, so turn the loop before allocating. But
 * not within a burst, which a program on libuv would finish first. */
static void find_spares(libuv_pool *pool)
{
    enum { BURST_NS = 2000000 }; /* for one block */
    uint64_t now = uv_hrtime();
    if (now - pool->ran_out_ns > BURST_NS)
        uv_run(&pool->loop, UV_RUN_NOWAIT);
    pool->ran_out_ns = now;
    block *fresh = pool->spare ? NULL : malloc(sizeof *fresh);
    if (!fresh)
        return;
    fresh->next = pool->blocks;
    pool->blocks = fresh;
    for (size_t i = REQUESTS_PER_BLOCK; i > 0; i--)
        keep_spare(pool, &fresh->requests[i - 1]);
}

static pb_status submit(void *self, pb_task_fn fn, void *arg)
{
    libuv_pool *pool = self;
    if (!pool->spare)
        find_spares(pool);
    request *task = pool->spare;
    if (!task)
        return PB_NO_MEMORY;
    pool->spare = task->work.data;
    task->fn = fn;
    task->arg = arg;
    uv_queue_work(&pool->loop, &task->work, run, reap); /* fails only on a NULL function */
    return PB_OK;
}

static void wait_idle(void *self) { uv_run(&((libuv_pool *)self)->loop, UV_RUN_DEFAULT); }

static void destroy(void *self)
{
    libuv_pool *pool = self;
    wait_idle(pool);
    uv_loop_close(&pool->loop);
    for (block *next; pool->blocks; pool->blocks = next) {
        next = pool->blocks->next;
        free(pool->blocks);
    }
    free(pool);
}

static void do_nothing(void *arg) { (void)arg; }

/* libuv reads the size once, at the first request. */
static bool set_pool_size(unsigned workers)
{
    static unsigned size;
    if (size == 0) {
        char text[16];
        snprintf(text, sizeof text, "%u", workers);
        if (setenv("UV_THREADPOOL_SIZE", text, 1) != 0)
            return false;
        size = workers;
    }
    errno = EINVAL;
    return size == workers;
}

static void *create(const pb_config *config)
{
    libuv_pool *pool = set_pool_size(config->workers) ? calloc(1, sizeof *pool) : NULL;
    if (!pool || uv_loop_init(&pool->loop) != 0) {
        free(pool);
        return NULL;
    }
    submit(pool, do_nothing, NULL); /* starts the threads */
    wait_idle(pool);
    return pool;
}

static const char *resolve(const pb_config *config, pb_promises *promises)
{
    (void)promises;
    return config->workers > MAX_THREADS ? "libuv has at most 1024 threads" : NULL;
}

PB_BACKEND(.name = "libuv", .summary = PEER_SUMMARY,
           .lacks = PB_LACKS_NESTED_SUBMIT | PB_LACKS_MANY_PRODUCERS | PB_LACKS_MANY_WAITERS |
                    PB_LACKS_BLOCK_ON_CHILD | PB_LACKS_MANY_POOLS | PB_LACKS_CLEAN_FAILURE,
           .traits = PB_TRAIT_THREADS_OUTLIVE, .create = create, .destroy = destroy,
           .submit = submit, .wait_idle = wait_idle, .is_inside = is_inside, .resolve = resolve,
           .version = uv_version_string);
