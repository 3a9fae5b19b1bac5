#ifndef WORKLOADS_KIT_MEMORY_H
#define WORKLOADS_KIT_MEMORY_H

/* What a queued task may take: a list node with its allocator's header, or a slot in a ring that is
 * doubling. */
enum { MEMORY_PER_QUEUED_TASK = 48 };

/* The bytes that this process may use: the machine's, capped by its limits and its container's. */
double memory_limit(void);

#endif
