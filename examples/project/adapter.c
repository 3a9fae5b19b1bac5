/* All that poolbench needs to verify and time my_pool. */
#include "my_pool/my_pool.h"

#include <poolbench/backend.h>

static void *create(const pb_config *config) { return my_pool_new(config->workers); }
static void wait_idle(void *pool) { my_pool_wait(pool); }
static void destroy(void *pool) { my_pool_free(pool); }

static pb_status submit(void *pool, pb_task_fn fn, void *arg)
{
    return my_pool_add(pool, fn, arg) ? PB_OK : PB_NO_MEMORY;
}

PB_BACKEND(.name = "my-pool", .create = create, .submit = submit, .wait_idle = wait_idle,
           .destroy = destroy);
