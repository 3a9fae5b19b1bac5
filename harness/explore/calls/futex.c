#include "explore/calls/futex.h"

#include "explore/calls/wait.h"
#include "explore/core/scheduler.h"
#include "explore/core/story.h"
#include "explore/memory/model.h"

#include <linux/futex.h>

static bool holds(const uint32_t *word, uint32_t expected)
{
    atomic_access access = {(uintptr_t)word, sizeof *word, memory_order_relaxed, false};
    return model_load_latest(&access) == expected;
}

static long wait_on(uint32_t *word, uint32_t expected, int64_t deadline, uint32_t mask)
{
    if (!holds(word, expected)) {
        TELL(STORY_EVENT, "finds the futex changed, and does not wait");
        return -EAGAIN;
    }
    if (wait_ends_spuriously())
        return 0;
    if (wait_is_interrupted())
        return -EINTR;
    blocker futex = {
        .object = word, .deadline = deadline, .what = "a wake-up on a futex", .mask = mask};
    return block_on(&futex) == WAKE_TIMED_OUT ? -ETIMEDOUT : 0;
}

/* The word itself is not touched, so its memory may be gone. Even a count of 0 wakes one. */
static long wake_on(const uint32_t *word, int count, uint32_t mask)
{
    bit_set waiters = 0, woken = 0;
    for (bit_set rest = waiters_on(word); rest;) {
        unsigned id = take_lowest(&rest);
        if (threads.slots[id].blocker.mask & mask)
            waiters |= bit(id);
    }
    bool wakes_all = count >= __builtin_popcountll(waiters);
    long total = 0;
    for (; waiters && (total == 0 || total < count); total++) {
        thread *waiter = wake_one_of(wakes_all ? bit(lowest(waiters)) : waiters);
        waiters &= ~bit(waiter->id);
        woken |= bit(waiter->id);
        release_to(&waiter->clock);
    }
    TELL(STORY_EVENT, "wakes %s on a futex", thread_names(woken));
    return total;
}

static long requeue(const uint32_t *word, int wake_count, uint32_t *other_word, int move_count)
{
    long total = wake_count > 0 ? wake_on(word, wake_count, FUTEX_BITSET_MATCH_ANY) : 0;
    for (bit_set rest = waiters_on(word); rest && move_count-- > 0; total++)
        threads.slots[take_lowest(&rest)].blocker.object = other_word;
    return total;
}

long futex_call(uint32_t *word, int operation, uint32_t value, uintptr_t time_or_count,
                uint32_t *other_word, uint32_t extra)
{
    const struct timespec *time = (const struct timespec *)time_or_count;
    clockid_t clock = operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    step(word);
    model_fence(memory_order_seq_cst);
    switch (operation & FUTEX_CMD_MASK) {
    case FUTEX_WAIT:
        if (!timespec_is_valid(time) || (time && time->tv_sec < 0))
            return -EINVAL;
        return wait_on(word, value, deadline_after(time), FUTEX_BITSET_MATCH_ANY);
    case FUTEX_WAIT_BITSET:
        if (!timespec_is_valid(time) || extra == 0)
            return -EINVAL;
        return wait_on(word, value, deadline_at(clock, time), extra);
    case FUTEX_WAKE:
        return wake_on(word, (int)value, FUTEX_BITSET_MATCH_ANY);
    case FUTEX_WAKE_BITSET:
        return extra ? wake_on(word, (int)value, extra) : -EINVAL;
    case FUTEX_CMP_REQUEUE:
        if (!holds(word, extra))
            return -EAGAIN;
        return requeue(word, (int)value, other_word, (int)time_or_count);
    case FUTEX_REQUEUE:
        return requeue(word, (int)value, other_word, (int)time_or_count);
    default:
        unmodelled("futex with FUTEX_WAKE_OP or priority inheritance");
    }
}
