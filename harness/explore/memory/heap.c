#include "explore/memory/heap.h"

#include "explore/core/outcome.h"
#include "explore/core/story.h"
#include "explore/memory/shadow.h"

#include <inttypes.h>
#include <string.h>

#define MAX_BLOCKS ((size_t)1 << 20)
#define GAP ((size_t)2 * HEAP_GRAIN) /* after each block */
#define UNINITIALISED 0xbe
#define LARGE_BLOCK ((size_t)2 << 20) /* is always zeroed, and once freed is guarded this far */

heap_state heap;

void heap_reserve(void)
{
    region_reserve(HEAP_BASE, HEAP_SIZE);
    heap.forbidden = region_reserve(0, HEAP_SIZE / HEAP_GRAIN);
    heap.blocks = region_reserve(0, MAX_BLOCKS * sizeof *heap.blocks);
}

void heap_reset(void)
{
    region_zero(heap.forbidden, heap.used / HEAP_GRAIN);
    heap.used = heap.block_count = heap.live_count = 0;
}

static uint8_t *grain_at(uintptr_t address)
{
    return &heap.forbidden[(address - HEAP_BASE) / HEAP_GRAIN];
}

void *heap_allocate(size_t size, size_t alignment, bool zeroed)
{
    uintptr_t start = round_up(HEAP_BASE + heap.used, alignment);
    uintptr_t end = round_up(start + size, HEAP_GRAIN);
    if (end + GAP > HEAP_BASE + HEAP_SIZE || heap.block_count == MAX_BLOCKS)
        abandon("it allocates more than 1 GiB or a million blocks");
    heap.used = end + GAP - HEAP_BASE;
    heap.blocks[heap.block_count++] =
        (heap_block){.start = start, .size = size, .allocated_at = current->site};
    heap.live_count++;
    if (size % HEAP_GRAIN)
        *grain_at(start + size) = (uint8_t)(end - start - size);
    memset(grain_at(end), HEAP_GRAIN, GAP / HEAP_GRAIN);
    if (zeroed || size >= LARGE_BLOCK)
        region_zero((void *)start, size);
    else
        memset((void *)start, UNINITIALISED, size);
    return (void *)start;
}

heap_block *heap_block_near(uintptr_t address)
{
    size_t low = 0, high = heap.block_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (heap.blocks[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &heap.blocks[low - 1] : NULL;
}

heap_block *heap_block_to_free(const void *pointer)
{
    heap_block *block = heap_block_near((uintptr_t)pointer);
    if (!block || block->start != (uintptr_t)pointer)
        fault(FINDING_MEMORY, "%s frees a pointer that is not the start of a block",
              thread_name(current));
    if (block->freed_at)
        fault(FINDING_MEMORY, "double free: %s frees a block that %s freed at @0x%" PRIxPTR,
              thread_name(current), thread_name_of_slot(block->freed_by), block->freed_at);
    return block;
}

void heap_free(heap_block *block)
{
    TELL(STORY_DETAIL, "frees the block from @0x%" PRIxPTR, block->allocated_at);
    shadow_check_free(block->start, block->size);
    block->freed_at = current->site;
    block->freed_by = current->id;
    heap.live_count--;
    size_t guarded = block->size < LARGE_BLOCK ? block->size : LARGE_BLOCK;
    memset(grain_at(block->start), HEAP_GRAIN, round_up(guarded, HEAP_GRAIN) / HEAP_GRAIN);
}

void heap_fault(uintptr_t address, const char *verb)
{
    const heap_block *block = heap_block_near(address);
    if (block->freed_at)
        fault(FINDING_MEMORY,
              "use after free: %s %s the block from @0x%" PRIxPTR
              ", which %s freed at @0x%" PRIxPTR,
              thread_name(current), verb, block->allocated_at, thread_name_of_slot(block->freed_by),
              block->freed_at);
    fault(FINDING_MEMORY, "%s %s memory past the end of the %zu bytes from @0x%" PRIxPTR,
          thread_name(current), verb, block->size, block->allocated_at);
}
