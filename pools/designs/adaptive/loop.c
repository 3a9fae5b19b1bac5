/* The parallel loop of `adaptive`: lazy binary splitting (Tzannes et al., PPoPP 2010). A worker
 * runs its range piece by piece, and halves what is left only when it has nothing on offer. */
#include "designs/adaptive/adaptive.h"

/* Pieces are short enough for a late thief to find something left. */
enum { PIECES = 16 };

typedef struct range {
    pb__adaptive *pool;
    pb_range_fn body;
    void *arg;
    size_t grain, begin, end;
    size_t piece;
    const void *splitter; /* the worker that chose `piece` */
} range;

static void run_range(void *arg)
{
    range rest = *(range *)arg;
    pb__adaptive_worker *worker = pb__here.worker;
    if (pb__here.pool != rest.pool || pb__scheduler_workers(&rest.pool->scheduler) == 1) {
        rest.body(rest.arg, rest.begin, rest.end);
        return;
    }
    /* A steal shows that work is scarce, so the thief cuts finer. */
    if (rest.splitter != worker) {
        size_t pieces = rest.splitter ? PIECES : 2 * PIECES;
        rest.piece = pb__max(rest.grain, (rest.end - rest.begin - 1) / pieces + 1);
        rest.splitter = worker;
    }
    for (; rest.end - rest.begin > rest.piece; rest.begin += rest.piece) {
        if (!pb__forks_on_offer(&worker->forks)) {
            range high = rest;
            rest.end = high.begin = rest.begin + (rest.end - rest.begin) / 2;
            pb__adaptive_join(rest.pool, run_range, &rest, run_range, &high);
            return;
        }
        rest.body(rest.arg, rest.begin, rest.begin + rest.piece);
    }
    rest.body(rest.arg, rest.begin, rest.end);
}

void pb__adaptive_for(void *pool, size_t count, size_t grain, pb_range_fn body, void *arg)
{
    range whole = {pool, body, arg, grain, 0, count};
    if (pb__here.pool == pool)
        run_range(&whole);
    else
        pb__adaptive_enter(pool, run_range, &whole);
}
