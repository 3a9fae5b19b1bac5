#ifndef PB_QUEUES_GROW_H
#define PB_QUEUES_GROW_H

#include "core/basics.h"

/* Doubles a buffer. It starts tiny so that a handful of tasks, as `verify` uses, makes it grow. On
 * failure the buffer and its capacity are as they were. */
static inline void *pb__grow(void *items, size_t *capacity, size_t item_size)
{
    size_t doubled = pb__max(2, *capacity * 2);
    void *grown = realloc(items, doubled * item_size);
    if (grown)
        *capacity = doubled;
    return grown;
}

#endif
