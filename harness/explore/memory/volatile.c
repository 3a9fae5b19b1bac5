#include "explore/memory/volatile.h"

#include "explore/core/story.h"
#include "explore/memory/lifetime.h"

bool volatile_unsettled;

static struct {
    atomic_access access;
    store *awaiting_value; /* or NULL: `latest` is to be put back */
    atomic_value latest;
} pending;

void volatile_read(const atomic_access *access)
{
    /* By the next step, this part of the thread's own stack may hold something else. */
    if (stack_slot_of(access->address) == current->id) {
        model_load_latest(access);
        return;
    }
    atomic_value value = model_load(access);
    pending.latest = memory_read(access->address, access->size);
    if (value != pending.latest) {
        memory_write(access->address, access->size, value);
        pending.access = *access;
        pending.awaiting_value = NULL;
        volatile_unsettled = true;
    }
}

void volatile_write(const atomic_access *access)
{
    TELL(STORY_DETAIL, "writes a volatile variable");
    pending.access = *access;
    pending.awaiting_value = model_begin_store(access);
    volatile_unsettled = pending.awaiting_value != NULL;
}

void volatile_settle_now(void)
{
    volatile_unsettled = false;
    if (pending.awaiting_value)
        pending.awaiting_value->value = memory_read(pending.access.address, pending.access.size);
    else
        memory_write(pending.access.address, pending.access.size, pending.latest);
}
