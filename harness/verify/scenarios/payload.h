/* The data that a pool must hand over safely. This alone of the scenarios is instrumented, so a
 * pool that leaves its accesses unordered has a data race here. */
#ifndef HARNESS_VERIFY_SCENARIOS_PAYLOAD_H
#define HARNESS_VERIFY_SCENARIOS_PAYLOAD_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct payload {
    uint64_t input, result;
} payload;

void submitter_writes_input(payload *data, unsigned number);
bool task_reads_input(const payload *data, unsigned number);
void task_writes_result(payload *data, unsigned number);
bool waiter_reads_result(const payload *data, unsigned number);

/* What the user of a pool that does not drain must do: learn from the tasks that they are done. */
void task_announces_end(atomic_uint *ended);
void waiter_learns_of_ends(atomic_uint *ended);

#endif
