/* The tsan engine's own part: its canary, and the ordering that a futex gives. */
#include "verify/scenarios/payload.h"
#include "verify/threads/threads.h"

void __tsan_acquire(void *address);
void __tsan_release(void *address);

static payload contested;
static tally written;

static void write_first(void *unused)
{
    (void)unused;
    task_writes_result(&contested, 1);
    engine_count(&written);
    engine_await(&written, 2, "the canary's second write");
}

static void race(void)
{
    engine_thread *other = engine_start_thread(write_first, NULL);
    engine_await(&written, 1, "the canary's first write");
    task_writes_result(&contested, 2);
    engine_count(&written);
    engine_join_thread(other);
}

/* Not the futex word itself, whose atomic loads would then acquire what only a wait does. */
static void *channel_of(const void *futex)
{
    static uint64_t channels[4093];
    return &channels[(uintptr_t)futex / sizeof(int) % 4093];
}

static void waking(const void *futex) { __tsan_release(channel_of(futex)); }
static void woken(const void *futex) { __tsan_acquire(channel_of(futex)); }

const sanitizer the_sanitizer = {.canary = race, .waking = waking, .woken = woken};
