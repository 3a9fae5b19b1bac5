#include "verify/scenarios/payload.h"

void submitter_writes_input(payload *data, unsigned number) { data->input = number; }

bool task_reads_input(const payload *data, unsigned number) { return data->input == number; }

void task_writes_result(payload *data, unsigned number) { data->result = number; }

bool waiter_reads_result(const payload *data, unsigned number) { return data->result == number; }

/* Release pairs with the acquire below. It does not acquire, so it orders no task after another. */
void task_announces_end(atomic_uint *ended)
{
    atomic_fetch_add_explicit(ended, 1, memory_order_release);
}

/* Unlike a load, this cannot read a stale count. */
void waiter_learns_of_ends(atomic_uint *ended)
{
    atomic_fetch_add_explicit(ended, 1, memory_order_acquire);
}
