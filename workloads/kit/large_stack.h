#ifndef WORKLOADS_KIT_LARGE_STACK_H
#define WORKLOADS_KIT_LARGE_STACK_H

#include <poolbench/base.h>

/* Whether a recursion of this many bytes is too much for a thread with the system's stack. */
bool large_stack_needed(size_t size);

/* Calls `fn` on a thread with a stack of at least this size, and waits for it. Returns 0, or the
 * error from pthread_create. One thread at a time may use it. */
int large_stack_call(size_t size, pb_task_fn fn, void *arg);

#endif
