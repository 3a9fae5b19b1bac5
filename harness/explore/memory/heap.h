/* The pool's heap. It never reuses memory within a schedule, so a late access is always caught. */
#ifndef HARNESS_EXPLORE_MEMORY_HEAP_H
#define HARNESS_EXPLORE_MEMORY_HEAP_H

#include "explore/core/export.h"
#include "explore/core/region.h"

#include <stdbool.h>

#define HEAP_GRAIN 16

typedef struct heap_block {
    uintptr_t start;
    size_t size;
    uintptr_t allocated_at, freed_at; /* freed_at is 0 while it lives */
    unsigned freed_by;
    size_t unmapped; /* bytes that munmap has taken from it */
    bool reached;    /* by the search for leaks */
} heap_block;

typedef struct heap_state {
    size_t used;
    uint8_t *forbidden; /* for each grain, how many of its last bytes may not be touched */
    heap_block *blocks; /* in address order */
    size_t block_count, live_count;
} heap_state;

extern heap_state heap;

void heap_reserve(void);
void heap_reset(void);

/* Unless it is `zeroed`, the block is filled with a pattern, so that no run depends on luck. */
void *heap_allocate(size_t size, size_t alignment, bool zeroed);
void heap_free(heap_block *block);

/* The last block that starts at or before `address`, which is in the heap; or NULL. */
heap_block *heap_block_near(uintptr_t address);

/* The live block that starts at `pointer`, which is in the heap. Anything else is a fault. */
heap_block *heap_block_to_free(const void *pointer);

_Noreturn void heap_fault(uintptr_t address, const char *verb);

static inline bool heap_holds(const void *pointer)
{
    return (uintptr_t)pointer - HEAP_BASE < HEAP_SIZE;
}

/* The access lies in the heap, and within one grain. */
static inline void heap_check(uintptr_t address, size_t size, const char *verb)
{
    if (UNLIKELY(address % HEAP_GRAIN + size + heap.forbidden[(address - HEAP_BASE) / HEAP_GRAIN] >
                 HEAP_GRAIN))
        heap_fault(address, verb);
}

#endif
