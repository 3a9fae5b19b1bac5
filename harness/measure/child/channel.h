/* The child's line to the supervisor: signs of progress, and then one JSON answer. */
#ifndef HARNESS_MEASURE_CHILD_CHANNEL_H
#define HARNESS_MEASURE_CHILD_CHANNEL_H

#include <jansson.h>
#include <stdbool.h>

/* Starts a thread that sends a space after each period in which a task finished. Using the CPU is
 * no progress, so a hang that spins is still a hang. */
bool channel_start_heartbeat(double period_seconds);

/* Sends the answer and ends the process, with no exit handler of the pool's in the way. */
_Noreturn void channel_answer(const json_t *answer);

#endif
