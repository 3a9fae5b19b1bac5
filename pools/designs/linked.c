/* Idea: a linked queue under the lock, so that it never has to grow by copying.
 * Cost: O(1) a task, with an allocation and a free.
 * Weakness: the one lock, held through the allocator's work, and nodes scattered in memory. */
#include "core/fifo_pool.h"
#include "queues/list.h"

PB__DEFINE_FIFO_POOL(pb__list)

const pb_backend pb__design_linked = {
    PB_BACKEND_HEADER,
    .name = "linked",
    .summary = "one lock over a linked queue, one node a task",
    PB__FIFO_POOL_OPERATIONS,
};
