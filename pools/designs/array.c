/* Idea: the first pool that most people write. A mutex and a condition variable guard an array.
 * Cost: taking the first task shifts all the others, under the lock: O(n) a task.
 * Weakness: a backlog of n tasks takes O(n^2) to drain. That is the lesson, so it stays. */
#include "queues/array.h"
#include "core/fifo_pool.h"

PB__DEFINE_FIFO_POOL(pb__array)

const pb_backend pb__design_array = {
    PB_BACKEND_HEADER,
    .name = "array",
    .summary = "one lock over an array; taking a task shifts the rest",
    PB__FIFO_POOL_OPERATIONS,
};
