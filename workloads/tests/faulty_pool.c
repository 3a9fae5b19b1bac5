#include "faulty_pool.h"

static struct faulty_state {
    faults plan;
    unsigned met, submissions;
    pb_task_fn late_fn;
    void *late_arg;
} state;

static void run_as_planned(pb_task_fn fn, void *arg)
{
    unsigned number = ++state.met;
    if (number != state.plan.lose)
        fn(arg);
    if (number == state.plan.repeat)
        fn(arg);
}

static pb_status submit(void *self, pb_task_fn fn, void *arg)
{
    (void)self;
    if (state.plan.refuse_every && ++state.submissions % state.plan.refuse_every == 0)
        return state.plan.refusal;
    if (state.met + 1 == state.plan.repeat_at_destroy) {
        state.late_fn = fn;
        state.late_arg = arg;
    }
    run_as_planned(fn, arg);
    return PB_OK;
}

static void join(void *self, pb_task_fn left, void *left_arg, pb_task_fn right, void *right_arg)
{
    (void)self;
    left(left_arg);
    run_as_planned(right, right_arg);
}

typedef struct item {
    pb_range_fn body;
    void *arg;
    size_t index;
} item;

static void run_item(void *arg)
{
    const item *one = arg;
    one->body(one->arg, one->index, one->index + 1);
}

static void parallel_for(void *self, size_t count, size_t grain, pb_range_fn body, void *arg)
{
    (void)self, (void)grain;
    for (size_t index = 0; index < count; index++)
        run_as_planned(run_item, &(item){body, arg, index});
}

static void enter(void *self, pb_task_fn root, void *arg)
{
    (void)self;
    root(arg);
}

static void *create(const pb_config *config)
{
    (void)config;
    return &state;
}

static void wait_idle(void *self) { (void)self; }

static void destroy(void *self)
{
    (void)self;
    if (state.late_fn)
        state.late_fn(state.late_arg);
}

pool_factory faulty_pool(faults plan)
{
    static const pb_backend backend = {
        PB_BACKEND_HEADER,      .name = "faulty",   .lacks = PB_LACKS_MANY_PRODUCERS,
        .create = create,       .destroy = destroy, .submit = submit,
        .wait_idle = wait_idle, .join = join,       .parallel_for = parallel_for,
        .enter = enter};
    state = (struct faulty_state){plan};
    return (pool_factory){&backend, NULL, 1};
}

unsigned faulty_pool_met(void) { return state.met; }
