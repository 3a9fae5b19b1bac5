#include "direct.h"

#include <taskflow/taskflow.hpp>

#include <taskflow/algorithm/for_each.hpp>

static tf::Executor *executor;

void direct_start(unsigned workers, bool) { executor = new tf::Executor(workers); }

void direct_flat(uint64_t tasks)
{
    for (uint64_t number = 0; number < tasks; number++)
        executor->silent_async([number] { direct_task(number); });
    executor->wait_for_all();
}

static void grow(uint64_t parents, uint64_t number)
{
    direct_task(number);
    if (number < parents)
        for (uint64_t child : {2 * number + 1, 2 * number + 2})
            executor->silent_async([=] { grow(parents, child); });
}

void direct_nested(uint64_t parents)
{
    executor->silent_async([=] { grow(parents, 0); });
    executor->wait_for_all();
}

static uint64_t fib(uint64_t n)
{
    if (n < 2)
        return n;
    uint64_t right = 0;
    tf::TaskGroup group = executor->task_group();
    group.silent_async([n, &right] { right = fib(n - 2); });
    uint64_t left = fib(n - 1);
    group.corun();
    return left + right;
}

uint64_t direct_fib(uint64_t n)
{
    return executor->async([n] { return fib(n); }).get();
}

void direct_loops(size_t items, size_t repeats)
{
    using range = tf::IndexRange<size_t>;
    size_t repeat = 0;
    tf::Taskflow loop;
    loop.for_each_by_index(range(0, items, 1), [&](range piece) {
        direct_items(repeat * items, piece.begin(), piece.end());
    });
    auto run_all = [&] {
        for (; repeat < repeats; repeat++)
            executor->corun(loop);
    };
    executor->async(run_all).get();
}
