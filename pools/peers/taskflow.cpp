// Taskflow: an executor of N workers, used through its asynchronous tasks.
#include "peer.h"

#include <taskflow/taskflow.hpp>

#include <taskflow/algorithm/for_each.hpp>

#include <cerrno>

namespace
{

// Executor::this_worker looks in a hash table, which the adapter must not do a second time.
PEER_THREAD_LOCAL const void *current_pool;

struct doorman : tf::WorkerInterface {
    const void *pool;

    explicit doorman(const void *owner) : pool(owner) {}
    void scheduler_prologue(tf::Worker &) override { current_pool = pool; }
    void scheduler_epilogue(tf::Worker &, std::exception_ptr) override {}
};

struct taskflow_pool {
    tf::Executor executor;

    explicit taskflow_pool(size_t workers) : executor(workers, std::make_unique<doorman>(this)) {}
};

tf::Executor &executor_of(void *self) { return static_cast<taskflow_pool *>(self)->executor; }

bool is_inside(void *self) { return current_pool == self; }

template <typename work_type> void run_inside(void *self, const work_type &work)
{
    if (is_inside(self))
        work();
    else
        executor_of(self).async(work).get();
}

void *create(const pb_config *config)
{
    size_t old_stack_size = peer_set_default_stack(config->stack_size);
    taskflow_pool *pool = nullptr;
    try {
        pool = new taskflow_pool(config->workers);
    } catch (const std::system_error &) {
        errno = EAGAIN;
    } catch (const std::bad_alloc &) {
        errno = ENOMEM;
    }
    peer_set_default_stack(old_stack_size);
    return pool;
}

void destroy(void *self) { delete static_cast<taskflow_pool *>(self); }

pb_status submit(void *self, pb_task_fn fn, void *arg)
{
    executor_of(self).silent_async([fn, arg] { fn(arg); });
    return PB_OK;
}

void wait_idle(void *self) { executor_of(self).wait_for_all(); }

void enter(void *self, pb_task_fn root, void *arg)
{
    run_inside(self, [=] { root(arg); });
}

void join(void *self, pb_task_fn left, void *left_arg, pb_task_fn right, void *right_arg)
{
    run_inside(self, [=] {
        tf::TaskGroup group = executor_of(self).task_group();
        group.silent_async([right, right_arg] { right(right_arg); });
        left(left_arg);
        group.corun();
    });
}

void parallel_for(void *self, size_t count, size_t grain, pb_range_fn body, void *arg)
{
    using range = tf::IndexRange<size_t>;
    run_inside(self, [=] {
        tf::TaskGroup group = executor_of(self).task_group();
        group.silent_async(tf::make_for_each_by_index_task(
            range(0, count, 1), [=](range piece) { body(arg, piece.begin(), piece.end()); },
            tf::GuidedPartitioner<>(grain)));
        group.corun();
    });
}

const char *version() { return tf::version(); }

} // namespace

PB_BACKEND(.name = "taskflow", .summary = PEER_SUMMARY, .lacks = PB_LACKS_CLEAN_FAILURE,
           .create = create, .destroy = destroy, .submit = submit, .wait_idle = wait_idle,
           .join = join, .parallel_for = parallel_for, .enter = enter, .is_inside = is_inside,
           .version = version);
