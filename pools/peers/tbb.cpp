// oneTBB: an arena of N slots, and one task group to wait on.
#include "peer.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <oneapi/tbb/task_scheduler_observer.h>
#include <oneapi/tbb/version.h>

#include <cerrno>
#include <optional>

namespace
{

PEER_THREAD_LOCAL const void *current_pool;

// Marks a thread as it enters and leaves the arena, so that tasks need not.
struct doorman : tbb::task_scheduler_observer {
    const void *pool;

    doorman(tbb::task_arena &arena, const void *owner) : task_scheduler_observer(arena), pool(owner)
    {
        observe(true);
    }
    ~doorman() override { observe(false); }
    void on_scheduler_entry(bool) override { current_pool = pool; }
    void on_scheduler_exit(bool) override { current_pool = nullptr; }
};

struct tbb_pool {
    // oneTBB starts one worker fewer than this limit. The other is the caller, if it takes part.
    tbb::global_control parallelism;
    std::optional<tbb::global_control> stack_size;
    tbb::task_arena arena;
    std::optional<doorman> door;
    // Given to each join and loop, which would otherwise make and bind a context of its own.
    tbb::task_group_context context{tbb::task_group_context::isolated};
    // An arena never has fewer than two slots, so a caller would run beside a lone worker.
    bool caller_stays_out;
    alignas(128) tbb::task_group group;

    explicit tbb_pool(const pb_config &config)
        : parallelism(tbb::global_control::max_allowed_parallelism,
                      config.workers + (config.caller_enters ? 0 : 1)),
          arena(static_cast<int>(config.workers), config.caller_enters ? 1 : 0),
          caller_stays_out(config.workers == 1 && !config.caller_enters)
    {
        if (config.stack_size)
            stack_size.emplace(tbb::global_control::thread_stack_size, config.stack_size);
        arena.initialize();
        door.emplace(arena, this);
    }
};

tbb_pool &pool_of(void *self) { return *static_cast<tbb_pool *>(self); }

bool is_inside(void *self) { return current_pool == self; }

template <typename work_type> void run_from_outside(tbb_pool &pool, work_type work)
{
    if (pool.caller_stays_out) {
        tbb::task_group one_task;
        pool.arena.enqueue(one_task.defer(work));
        one_task.wait();
    } else {
        pool.arena.execute(work);
    }
}

template <typename work_type> void run_inside(void *self, const work_type &work)
{
    if (is_inside(self))
        work();
    else
        run_from_outside(pool_of(self), work);
}

void *create(const pb_config *config)
try {
    return new tbb_pool(*config);
} catch (const std::exception &) {
    errno = ENOMEM;
    return nullptr;
}

pb_status submit(void *self, pb_task_fn fn, void *arg)
try {
    tbb_pool &pool = pool_of(self);
    auto task = [fn, arg] { fn(arg); };
    if (is_inside(self))
        pool.group.run(task);
    else
        pool.arena.enqueue(pool.group.defer(task));
    return PB_OK;
} catch (const std::bad_alloc &) {
    return PB_NO_MEMORY;
}

void wait_idle(void *self)
{
    tbb_pool &pool = pool_of(self);
    if (pool.caller_stays_out)
        pool.group.wait();
    else
        pool.arena.execute([&] { pool.group.wait(); });
}

void destroy(void *self)
{
    wait_idle(self);
    delete &pool_of(self);
}

void enter(void *self, pb_task_fn root, void *arg)
{
    run_inside(self, [=] { root(arg); });
}

void join(void *self, pb_task_fn left, void *left_arg, pb_task_fn right, void *right_arg)
{
    // parallel_invoke runs its last function at once, and offers the other.
    auto offered = [=] { right(right_arg); };
    auto kept = [=] { left(left_arg); };
    run_inside(self, [&] { tbb::parallel_invoke(offered, kept, pool_of(self).context); });
}

void parallel_for(void *self, size_t count, size_t grain, pb_range_fn body, void *arg)
{
    using range = tbb::blocked_range<size_t>;
    run_inside(self, [=] {
        tbb::parallel_for(
            range(0, count, grain ? grain : 1),
            [=](const range &piece) { body(arg, piece.begin(), piece.end()); },
            pool_of(self).context);
    });
}

const char *version() { return TBB_runtime_version(); }

} // namespace

// The limit on workers is the process's, so two pools share it.
PB_BACKEND(.name = "tbb", .summary = PEER_SUMMARY,
           .lacks = PB_LACKS_MANY_POOLS | PB_LACKS_CLEAN_FAILURE,
           .traits = PB_TRAIT_THREADS_OUTLIVE, .create = create, .destroy = destroy,
           .submit = submit, .wait_idle = wait_idle, .join = join, .parallel_for = parallel_for,
           .enter = enter, .is_inside = is_inside, .version = version);
