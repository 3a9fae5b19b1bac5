#include "explore/memory/lifetime.h"

#include "explore/core/image.h"
#include "explore/core/outcome.h"

#include <inttypes.h>
#include <string.h>

void lifetime_check_stack(const thread *owner, uintptr_t address, const char *verb)
{
    if (owner->ended)
        fault(FINDING_MEMORY, "%s %s the %s of %s, which has ended", thread_name(current), verb,
              address < (uintptr_t)owner->fiber.stack_top ? "stack" : "thread-local storage",
              thread_name(owner));
    if (address < (uintptr_t)owner->stack_end)
        fault(FINDING_MEMORY,
              "use after return: %s %s a local variable of a function that %s has left",
              thread_name(current), verb, thread_name(owner));
}

/* Marks the live blocks that any word of `memory` points into. True if one was new. */
static bool mark_targets(span memory)
{
    bool marked = false;
    size_t offset = round_up((uintptr_t)memory.start, sizeof(void *)) - (uintptr_t)memory.start;
    for (; offset + sizeof(void *) <= memory.size; offset += sizeof(void *)) {
        void *word;
        memcpy(&word, memory.start + offset, sizeof word);
        heap_block *block = heap_holds(word) ? heap_block_near((uintptr_t)word) : NULL;
        if (block && !block->freed_at && !block->reached &&
            (uintptr_t)word <= block->start + block->size)
            marked = block->reached = true;
    }
    return marked;
}

static void mark_reachable_blocks(void)
{
    for (size_t i = 0; i < heap.block_count; i++)
        heap.blocks[i].reached = false;
    mark_targets(image_statics());
    mark_targets(image_locals(current->fiber.thread_pointer));
    mark_targets((span){(char *)current->key_values, sizeof current->key_values});
    for (bool grew = true; grew;) {
        grew = false;
        for (const heap_block *block = heap.blocks; block < heap.blocks + heap.block_count; block++)
            if (block->reached)
                grew |= mark_targets((span){(char *)block->start, block->size});
    }
}

void lifetime_check_leaks(void)
{
    if (heap.live_count == 0)
        return;
    mark_reachable_blocks();
    for (const heap_block *block = heap.blocks; block < heap.blocks + heap.block_count; block++)
        if (!block->freed_at && !block->reached)
            fault_of_all(FINDING_LEAK, "the %zu bytes allocated at @0x%" PRIxPTR " are never freed",
                         block->size, block->allocated_at);
}
