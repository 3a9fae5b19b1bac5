#include "explore/calls/wait.h"

#include "explore/core/choice.h"
#include "explore/core/scheduler.h"
#include "explore/core/story.h"

#define REACHED_BITS 10

static uintptr_t reached[1 << REACHED_BITS];

bool wait_is_interrupted(void)
{
    const sigset_t *blocked = &current->blocked_signals;
    if (sigismember(blocked, SIGUSR1) && sigismember(blocked, SIGALRM) &&
        sigismember(blocked, SIGINT))
        return false;
    if (!choose_surprise())
        return false;
    TELL(STORY_TURN, "is interrupted by a signal (EINTR)");
    give_way();
    return true;
}

bool wait_ends_spuriously(void)
{
    if (!choose_surprise())
        return false;
    give_way();
    TELL(STORY_TURN, "wakes spuriously");
    return true;
}

thread *wake_one_of(bit_set candidates)
{
    thread *waiter =
        &threads.slots[choose(CHOICE_WAITER, candidates, next_round(candidates, current->id))];
    wake(waiter, WAKE_SIGNALLED);
    return waiter;
}

void blocking_call_reached(void)
{
    uint64_t first = hash_to(current->site, REACHED_BITS);
    for (uint64_t probe = 0; probe < bit(REACHED_BITS); probe++) {
        uintptr_t *slot = &reached[(first + probe) & bits_below(REACHED_BITS)];
        if (!*slot || *slot == current->site) {
            *slot = current->site;
            return;
        }
    }
}

void blocking_calls_report(void)
{
    for (size_t i = 0; i < bit(REACHED_BITS); i++)
        if (reached[i])
            protocol_reached(reached[i]);
}
