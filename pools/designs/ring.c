/* Idea: `array` with a moving start, so that nothing is shifted.
 * Cost: O(1) a task, and two turns at the lock: one to submit and one to take.
 * Weakness: every thread meets at that lock, so short tasks get slower with more workers. */
#include "queues/ring.h"
#include "core/fifo_pool.h"

PB__DEFINE_FIFO_POOL(pb__ring)

const pb_backend pb__design_ring = {
    PB_BACKEND_HEADER,
    .name = "ring",
    .summary = "one lock over a growable ring buffer",
    PB__FIFO_POOL_OPERATIONS,
};
