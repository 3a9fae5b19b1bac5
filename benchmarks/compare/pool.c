/* The `ring` design with a known handicap (handicap.h), as an adapter. Every build does the same
 * bookkeeping, so that the handicap is the only difference between two of them. */
#include "handicap.h"

#include <poolbench/backend.h>
#include <poolbench/pool.h>

#include <stdlib.h>
#include <threads.h>
#include <time.h>

/* A task that takes longer has slept or was pre-empted, which is no work of its own. */
enum { LONGEST_WORK_NS = 20000 };
/* Extra work is saved up to this much, which the clock can measure well. */
enum { LEAST_SPIN_NS = 1000 };

typedef struct task {
    pb_task_fn fn;
    void *arg;
} task;

static long long now_ns(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void run_with_handicap(void *data)
{
    static _Thread_local long long owed_ns;
    static _Thread_local unsigned tasks_run;
    task taken = *(task *)data;
    free(data);

    long long start = now_ns();
    taken.fn(taken.arg);
    long long end = now_ns();
    owed_ns +=
        (end - start < LONGEST_WORK_NS ? end - start : LONGEST_WORK_NS) * EXTRA_PERCENT / 100;
    if (owed_ns >= LEAST_SPIN_NS) {
        long long spun = 0;
        while (spun < owed_ns)
            spun = now_ns() - end;
        owed_ns = spun < 2 * owed_ns ? owed_ns - spun : 0;
    }
    if (++tasks_run % SLEEP_EVERY == 0 && SLEEP_US > 0)
        thrd_sleep(&(struct timespec){.tv_nsec = SLEEP_US * 1000L}, NULL);
}

static void *create(const pb_config *config)
{
    pb_pool *pool;
    pb_pool_create(&pool, "ring", &(pb_config){.workers = config->workers});
    return pool;
}

static pb_status submit(void *pool, pb_task_fn fn, void *arg)
{
    task *wrapped = malloc(sizeof *wrapped);
    if (!wrapped)
        return PB_NO_MEMORY;
    *wrapped = (task){fn, arg};
    pb_status status = pb_submit(pool, run_with_handicap, wrapped);
    if (status != PB_OK)
        free(wrapped);
    return status;
}

static void wait_idle(void *pool) { pb_wait_idle(pool); }
static void destroy(void *pool) { pb_pool_destroy(pool); }

PB_BACKEND(.name = "handicapped", .create = create, .submit = submit, .wait_idle = wait_idle,
           .destroy = destroy);
