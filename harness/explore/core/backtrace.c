#include "explore/core/backtrace.h"

#include "explore/core/image.h"
#include "explore/core/region.h"

/* The same on x86-64 and AArch64. */
typedef struct frame_record {
    const struct frame_record *outer;
    uintptr_t return_address;
} frame_record;

backtrace backtrace_from(const thread *owner, uintptr_t innermost, const void *frame)
{
    backtrace found = {0};
    if (image_has_code_at(innermost))
        found.frames[found.count++] = innermost;
    uintptr_t floor = STACKS_BASE + owner->id * STACK_SLOT_SIZE + LARGEST_PAGE;
    for (const frame_record *record = frame; found.count < MAX_FRAMES; record = record->outer) {
        uintptr_t address = (uintptr_t)record;
        if (address < floor || address >= (uintptr_t)owner->fiber.stack_top ||
            address % sizeof(void *) != 0)
            break;
        if (image_has_code_at(record->return_address))
            found.frames[found.count++] = record->return_address;
        floor = address + sizeof *record;
    }
    return found;
}
