// Fork-join from C++, with the inline fast path.
#include <poolbench/pool.h>

#include <cstdio>

template <class Function> static void call(void *function)
{
    (*static_cast<Function *>(function))();
}

static long fib(pb_pool *pool, int n)
{
    if (n < 2)
        return n;
    if (!pb_fork_wanted())
        return fib(pool, n - 1) + fib(pool, n - 2);
    long x = 0, y = 0;
    auto left = [&] { x = fib(pool, n - 1); };
    auto right = [&] { y = fib(pool, n - 2); };
    pb_join(pool, call<decltype(left)>, &left, call<decltype(right)>, &right);
    return x + y;
}

int main()
{
    pb_pool *pool;
    if (pb_pool_create(&pool, nullptr, nullptr) != PB_OK) {
        std::fprintf(stderr, "%s\n", pb_last_error());
        return 1;
    }
    long result = fib(pool, 30);
    pb_pool_destroy(pool);
    std::printf("%ld\n", result);
    return result != 832040;
}
