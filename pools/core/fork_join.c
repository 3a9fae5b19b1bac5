/* Enter, join and the parallel loop, on top of submit, for backends that lack their own. */
#include "core/pool.h"

enum { RETRY_NS = 50000 };

typedef struct entry {
    pb__errand errand;
    pb__task root;
    bool ran;
    sem_t done;
} entry;

static void finish_entry(pb__errand *errand, bool discarded)
{
    entry *self = (entry *)errand;
    if (!discarded)
        self->root.fn(self->root.arg);
    self->ran = !discarded;
    sem_post(&self->done);
}

void pb__enter_as_task(pb_status (*submit)(void *, pb_task_fn, void *), void *self, pb__task root)
{
    entry queued = {{finish_entry}, root};
    sem_init(&queued.done, 0, 0);
    /* A full pool is waited for, since a root that ran here would be one worker too many. */
    pb_status status;
    while ((status = submit(self, pb__run_errand, &queued)) == PB_REJECTED)
        nanosleep(&(struct timespec){.tv_nsec = RETRY_NS}, NULL);
    if (status == PB_OK)
        pb__semaphore_wait_soon(&queued.done);
    sem_destroy(&queued.done);
    if (!queued.ran)
        root.fn(root.arg);
}

static pb_status submit_to_pool(void *pool, pb_task_fn fn, void *arg)
{
    return pb_submit(pool, fn, arg);
}

void pb_enter(pb_pool *pool, pb_task_fn root, void *arg)
{
    if (pb__known_inside(pool))
        root(arg);
    else if (pool->backend.enter)
        pool->backend.enter(pool->self, root, arg);
    else
        pb__enter_as_task(submit_to_pool, pool, (pb__task){root, arg});
}

static bool should_offer(pb_pool *pool)
{
    /* A pool that drops tasks might drop one of the user's to make room. */
    return !(pool->promises.lacks & PB_LACKS_NESTED_SUBMIT) &&
           !(pool->promises.traits & PB_TRAIT_DROPS_TASKS) &&
           pb__board_unclaimed(&pool->forks) < pool->config.workers;
}

PB__OUT_OF_LINE static void offer_and_join(pb__board *board, const pb__halves *halves)
{
    pb__offer offer;
    bool offered = pb__offer_post(board, &offer, halves->right, true) == PB_OK;
    halves->left.fn(halves->left.arg);
    if (!offered)
        halves->right.fn(halves->right.arg);
    else if (!pb__offer_run_here(board, &offer))
        pb__offer_await(&offer);
}

static void join_inside(void *arg)
{
    const pb__halves *halves = arg;
    pb_pool *pool = halves->pool;
    if (should_offer(pool)) {
        offer_and_join(&pool->forks, halves);
    } else {
        halves->left.fn(halves->left.arg);
        halves->right.fn(halves->right.arg);
    }
}

void pb__generic_join(void *pool, pb_task_fn left, void *left_arg, pb_task_fn right,
                      void *right_arg)
{
    pb__halves halves = {pool, {left, left_arg}, {right, right_arg}};
    if (pb__known_outside(pool))
        pb_enter(pool, join_inside, &halves);
    else
        join_inside(&halves);
}

typedef struct range {
    pb_pool *pool;
    pb_range_fn body;
    void *arg;
    size_t grain, begin, end;
} range;

static void run_range(void *arg)
{
    const range *whole = arg;
    if (whole->end - whole->begin <= whole->grain) {
        whole->body(whole->arg, whole->begin, whole->end);
        return;
    }
    range low = *whole, high = *whole;
    low.end = high.begin = whole->begin + (whole->end - whole->begin) / 2;
    pb_join(whole->pool, run_range, &low, run_range, &high);
}

void pb_for(pb_pool *pool, size_t count, size_t grain, pb_range_fn body, void *arg)
{
    enum { PIECES_PER_WORKER = 16 };
    if (count == 0)
        return;
    if (pool->backend.parallel_for) {
        pool->backend.parallel_for(pool->self, count, grain, body, arg);
        return;
    }
    size_t piece = (count - 1) / (PIECES_PER_WORKER * (size_t)pool->config.workers) + 1;
    range whole = {pool, body, arg, pb__max(grain, piece), 0, count};
    if (pb__known_outside(pool))
        pb_enter(pool, run_range, &whole);
    else
        run_range(&whole);
}
