/* A parallel loop on the default pool. */
#include <poolbench/pool.h>

#include <stdatomic.h>
#include <stdio.h>

static void add_squares(void *total, size_t begin, size_t end)
{
    unsigned long long sum = 0;
    for (unsigned long long i = begin; i < end; i++)
        sum += i * i;
    *(atomic_ullong *)total += sum;
}

int main(void)
{
    pb_pool *pool;
    if (pb_pool_create(&pool, NULL, NULL) != PB_OK) {
        fprintf(stderr, "%s\n", pb_last_error());
        return 1;
    }
    const unsigned long long count = 1000000;
    atomic_ullong total = 0;
    pb_for(pool, count, 0, add_squares, &total);
    pb_pool_destroy(pool);
    printf("%llu\n", (unsigned long long)total);
    return total != (count - 1) * count * (2 * count - 1) / 6;
}
