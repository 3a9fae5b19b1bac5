/* A ring pool that stalls once in each `every` submissions. With `where=submit` the
 * submitter itself is held up, which a closed-loop benchmark would not see. */
#include <poolbench/backend.h>
#include <poolbench/pool.h>

#include <stdlib.h>
#include <time.h>

enum { STALL, EVERY, WHERE };
enum { IN_WORKER, IN_SUBMIT };

static const pb_option options[] = {
    [STALL] = {"stall", PB_OPTION_DURATION, 0, 999e6, "50ms", "how long it stalls"},
    [EVERY] = {"every", PB_OPTION_INTEGER, 2, 1e9, "1000", "the submissions for each stall"},
    [WHERE] = {"where", PB_OPTION_CHOICE, 0, 0, "worker", "who stalls", "worker|submit"},
    {0}};

typedef struct stalling {
    pb_pool *inner;
    struct timespec stall;
    int64_t every, where, submitted;
} stalling;

static void *create(const pb_config *config)
{
    stalling *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (stalling){.stall = {.tv_nsec = config->options[STALL].integer},
                       .every = config->options[EVERY].integer,
                       .where = config->options[WHERE].integer};
    if (pb_pool_create(&self->inner, "ring", &(pb_config){.workers = config->workers}) == PB_OK)
        return self;
    free(self);
    return NULL;
}

static void stall(void *pool) { nanosleep(&((stalling *)pool)->stall, NULL); }

static pb_status submit(void *pool, pb_task_fn fn, void *arg)
{
    stalling *self = pool;
    if (self->submitted++ % self->every == self->every / 2) {
        if (self->where == IN_SUBMIT)
            stall(self);
        else
            pb_submit(self->inner, stall, self);
    }
    return pb_submit(self->inner, fn, arg);
}

static void wait_idle(void *pool) { pb_wait_idle(((stalling *)pool)->inner); }

static void destroy(void *pool)
{
    pb_pool_destroy(((stalling *)pool)->inner);
    free(pool);
}

PB_BACKEND(.name = "stalling", .lacks = PB_LACKS_MANY_PRODUCERS | PB_LACKS_NESTED_SUBMIT,
           .options = options, .create = create, .submit = submit, .wait_idle = wait_idle,
           .destroy = destroy);
