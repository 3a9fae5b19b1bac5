/* Whether memory still exists: a heap block, or another thread's stack or thread-local storage. */
#ifndef HARNESS_EXPLORE_MEMORY_LIFETIME_H
#define HARNESS_EXPLORE_MEMORY_LIFETIME_H

#include "explore/core/thread.h"
#include "explore/memory/heap.h"

void lifetime_check_stack(const thread *owner, uintptr_t address, const char *verb);

static inline uintptr_t stack_slot_of(uintptr_t address)
{
    return (address - STACKS_BASE) / STACK_SLOT_SIZE;
}

/* The access lies within one grain of the heap. `verb` is "reads", say. */
static inline void lifetime_check(uintptr_t address, size_t size, const char *verb)
{
    if (heap_holds((void *)address)) {
        heap_check(address, size, verb);
        return;
    }
    uintptr_t slot = stack_slot_of(address);
    if (slot < MAX_THREADS && slot != current->id)
        lifetime_check_stack(&threads.slots[slot], address, verb);
}

/* Once the pools are destroyed: a block that no static or thread-local pointer leads to is a
 * fault. */
void lifetime_check_leaks(void);

#endif
