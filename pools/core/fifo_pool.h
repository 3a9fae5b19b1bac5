/* The whole of a design that is only a first-in, first-out queue under the monitor. `queue` names
 * a container type that is empty when zeroed, and has _push, _pop and _free. */
#ifndef PB_CORE_FIFO_POOL_H
#define PB_CORE_FIFO_POOL_H

#include "core/monitor.h"

#define PB__DEFINE_FIFO_POOL(queue)                                                                \
    typedef struct fifo_pool {                                                                     \
        pb__monitor monitor;                                                                       \
        queue tasks;                                                                               \
    } fifo_pool;                                                                                   \
                                                                                                   \
    static pb_status put(void *pool, pb__task task, pb_submit_options options)                     \
    {                                                                                              \
        (void)options;                                                                             \
        return queue##_push(&((fifo_pool *)pool)->tasks, task) ? PB_OK : PB_NO_MEMORY;             \
    }                                                                                              \
    static pb__task take(void *pool) { return queue##_pop(&((fifo_pool *)pool)->tasks); }          \
    PB__DEFINE_MONITOR_LOOP(put, take, pb__monitor_sleep)                                          \
    static void destroy(void *pool)                                                                \
    {                                                                                              \
        pb__monitor_close(pool);                                                                   \
        queue##_free(&((fifo_pool *)pool)->tasks);                                                 \
        pb__monitor_free(pool);                                                                    \
    }                                                                                              \
    static void *create(const pb_config *config)                                                   \
    {                                                                                              \
        return pb__crew_launch(pb__monitor_create(sizeof(fifo_pool), config), work, destroy);      \
    }

#define PB__FIFO_POOL_OPERATIONS .shutdown = pb__crew_shutdown, PB__MONITOR_OPERATIONS

#endif
