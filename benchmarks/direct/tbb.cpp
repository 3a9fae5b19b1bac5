#include "direct.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

static tbb::task_arena *arena;

void direct_start(unsigned workers, bool joins)
{
    static tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                     workers + (joins ? 0 : 1));
    arena = new tbb::task_arena(static_cast<int>(workers), joins ? 1 : 0);
}

void direct_flat(uint64_t tasks)
{
    tbb::task_group group;
    for (uint64_t number = 0; number < tasks; number++)
        arena->enqueue(group.defer([number] { direct_task(number); }));
    arena->execute([&] { group.wait(); });
}

static uint64_t tree_parents;

static void grow(tbb::task_group &group, uint64_t number)
{
    direct_task(number);
    if (number < tree_parents)
        for (uint64_t child : {2 * number + 1, 2 * number + 2})
            group.run([&group, child] { grow(group, child); });
}

void direct_nested(uint64_t parents)
{
    tree_parents = parents;
    tbb::task_group group;
    arena->enqueue(group.defer([&] { grow(group, 0); }));
    arena->execute([&] { group.wait(); });
}

static uint64_t fib(tbb::task_group_context &context, uint64_t n)
{
    if (n < 2)
        return n;
    uint64_t left = 0, right = 0;
    tbb::parallel_invoke([&] { right = fib(context, n - 2); }, [&] { left = fib(context, n - 1); },
                         context);
    return left + right;
}

uint64_t direct_fib(uint64_t n)
{
    tbb::task_group_context context;
    return arena->execute([&] { return fib(context, n); });
}

void direct_loops(size_t items, size_t repeats)
{
    using range = tbb::blocked_range<size_t>;
    arena->execute([=] {
        for (size_t repeat = 0; repeat < repeats; repeat++)
            tbb::parallel_for(range(0, items), [=](const range &piece) {
                direct_items(repeat * items, piece.begin(), piece.end());
            });
    });
}
