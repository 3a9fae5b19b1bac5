/* Stands for your own pool: it knows nothing of poolbench. */
#ifndef MY_POOL_H
#define MY_POOL_H

#include <stdbool.h>

typedef struct my_pool my_pool;

my_pool *my_pool_new(unsigned workers);
bool my_pool_add(my_pool *pool, void (*run)(void *), void *arg);
void my_pool_wait(my_pool *pool);
void my_pool_free(my_pool *pool);

#endif
