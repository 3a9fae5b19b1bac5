/* OpenMP, built twice: by gcc for libgomp, and by clang for LLVM's libomp. Tasks exist only within
 * a parallel region, so `enter` is one, and its caller is one of the N threads. */
#include "peer.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { SCHEDULE };
enum { DYNAMIC, STATIC };

static const pb_option options[] = {
    [SCHEDULE] = {"schedule", PB_OPTION_CHOICE, 0, 0, "dynamic", "how the team shares a loop",
                  "dynamic|static"},
    {0},
};

typedef struct openmp_pool {
    unsigned workers;
    bool static_loops;
    size_t old_stack_size;
} openmp_pool;

typedef struct loop {
    size_t count, piece_size, pieces;
    pb_range_fn body;
    void *arg;
} loop;

static PEER_THREAD_LOCAL const openmp_pool *current_pool;

/* Set only in a root that has made no task, and whose team therefore waits at the barrier: where to
 * put a loop for that team. */
static PEER_THREAD_LOCAL const loop **idle_team;

static bool is_inside(void *self) { return current_pool == self; }

static void run_piece(const loop *work, size_t piece)
{
    size_t begin = piece * work->piece_size, left = work->count - begin;
    work->body(work->arg, begin, begin + (left < work->piece_size ? left : work->piece_size));
}

/* Every thread of the team calls this once for each loop, and once more to learn that there are no
 * more. The barrier is also where threads run the root's tasks. */
static bool share_loop(const openmp_pool *pool, const loop *const *next)
{
#pragma omp barrier
    const loop *work = *next;
    if (!work)
        return false;
    size_t pieces = work->pieces;
    if (pool->static_loops) { // NOLINT(bugprone-branch-clone): the pragmas differ
#pragma omp for schedule(static)
        for (size_t piece = 0; piece < pieces; piece++)
            run_piece(work, piece);
    } else {
#pragma omp for schedule(nonmonotonic : dynamic)
        for (size_t piece = 0; piece < pieces; piece++)
            run_piece(work, piece);
    }
    return true;
}

static void enter(void *self, pb_task_fn root, void *arg)
{
    const openmp_pool *pool = self;
    if (is_inside(self)) {
        root(arg);
        return;
    }
    const loop *next = NULL;
    omp_set_dynamic(0);
#pragma omp parallel num_threads(pool->workers)
    {
        current_pool = pool;
        if (omp_get_thread_num() == 0) {
            idle_team = &next;
            root(arg);
            idle_team = NULL;
            next = NULL;
        }
        while (share_loop(pool, &next))
            continue;
        current_pool = NULL;
    }
}

static pb_status submit(void *self, pb_task_fn fn, void *arg)
{
    if (!is_inside(self))
        return PB_UNSUPPORTED;
    idle_team = NULL;
#pragma omp task firstprivate(fn, arg) /* the default, but clang 14 crashes unless it is said */
    fn(arg);
    return PB_OK;
}

typedef struct outside_call {
    void *self;
    pb_task_fn left, right;
    void *left_arg, *right_arg;
    loop work;
} outside_call;

static void join_as_root(void *arg);

static void join(void *self, pb_task_fn left, void *left_arg, pb_task_fn right, void *right_arg)
{
    if (!is_inside(self)) {
        enter(self, join_as_root, &(outside_call){self, left, right, left_arg, right_arg});
        return;
    }
    idle_team = NULL;
#pragma omp task firstprivate(right, right_arg)
    right(right_arg);
    left(left_arg);
#pragma omp taskwait
}

static void join_as_root(void *arg)
{
    const outside_call *call = arg;
    join(call->self, call->left, call->left_arg, call->right, call->right_arg);
}

/* A worksharing loop where the team is free for one, and a loop of tasks elsewhere. */
static void loop_inside(void *arg)
{
    const outside_call *call = arg;
    const loop *work = &call->work, **team = idle_team;
    if (team) {
        idle_team = NULL;
        *team = work;
        share_loop(call->self, team);
        idle_team = team;
        return;
    }
    size_t pieces = work->pieces;
#pragma omp taskloop grainsize(1)
    for (size_t piece = 0; piece < pieces; piece++)
        run_piece(work, piece);
}

static void parallel_for(void *self, size_t count, size_t grain, pb_range_fn body, void *arg)
{
    const openmp_pool *pool = self;
    size_t size = peer_piece_size(count, grain, pool->workers);
    loop work = {count, size, count / size + (count % size != 0), body, arg};
    enter(self, loop_inside, &(outside_call){self, .work = work});
}

/* A region ends only when its tasks have. */
static void wait_idle(void *self) { (void)self; }

static void *create(const pb_config *config)
{
    openmp_pool *pool = malloc(sizeof *pool);
    if (!pool)
        return NULL;
    *pool = (openmp_pool){config->workers, config->options[SCHEDULE].integer == STATIC,
                          peer_set_default_stack(config->stack_size)};
#ifdef KMP_VERSION_MAJOR
    if (config->stack_size)
        kmp_set_stacksize_s(config->stack_size);
#endif
    return pool;
}

static void destroy(void *self)
{
    peer_set_default_stack(((openmp_pool *)self)->old_stack_size);
    free(self);
}

static const char *version(void)
{
    static char text[160];
    const char *policy = getenv("OMP_WAIT_POLICY");
    snprintf(text, sizeof text, "%s with OMP_WAIT_POLICY=%s", __VERSION__,
             policy ? policy : "(unset)");
    return text;
}

/* Either runtime may run a task at once in the thread that makes it. */
PB_BACKEND(.name = PEER_NAME, .summary = PEER_SUMMARY,
           .lacks = PB_LACKS_MANY_PRODUCERS | PB_LACKS_MANY_WAITERS | PB_LACKS_MANY_POOLS |
                    PB_LACKS_BLOCK_ON_CHILD | PB_LACKS_CLEAN_FAILURE,
           .traits = PB_TRAIT_INSIDE_ONLY | PB_TRAIT_THREADS_OUTLIVE, .options = options,
           .create = create, .destroy = destroy, .submit = submit, .wait_idle = wait_idle,
           .join = join, .parallel_for = parallel_for, .enter = enter, .is_inside = is_inside,
           .version = version);
