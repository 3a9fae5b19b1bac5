/* What scenarios ask of an engine. */
#include "explore/calls/world.h"
#include "explore/core/choice.h"
#include "explore/core/scheduler.h"
#include "explore/core/spin.h"
#include "explore/core/story.h"
#include "explore/core/timeline.h"
#include "explore/memory/lifetime.h"

#include <inttypes.h>

#define LINGER_NANOSECONDS 2000000
#define CHOICE_DIGIT 64
#define OVERDUE_EFFORT (LIVELOCK_EFFORT / 4)

static unsigned value_of(tally *events)
{
    return atomic_load_explicit(events, memory_order_relaxed);
}

EXPORT(unsigned, engine_count, tally *events)
{
    ENTER();
    spin_forget();
    step(NULL);
    scheduler_progress();
    unsigned count = value_of(events) + 1;
    atomic_store_explicit(events, count, memory_order_relaxed);
    clock_join_seen(&world.counted, &current->clock);
    thread_tick(current);
    wake_all(events);
    return count;
}

/* However a real program learnt of an event, it would no longer read what was stale by then. So a
 * wait passes on what has been seen, though it makes nothing happen before anything else. */
static void await_count(tally *events, unsigned count, int64_t patience, const char *what)
{
    spin_forget();
    step(NULL);
    while (value_of(events) < count) {
        int64_t deadline = patience ? timeline.now + patience : NO_DEADLINE;
        if (block_on(&(blocker){.object = events, .deadline = deadline, .what = what}) ==
            WAKE_TIMED_OUT)
            return;
    }
    clock_join(&current->clock, &world.counted);
}

EXPORT(void, engine_await, tally *events, unsigned count, const char *what)
{
    ENTER();
    await_count(events, count, 0, what);
}

EXPORT(void, engine_linger, tally *events, unsigned count)
{
    ENTER();
    await_count(events, count, LINGER_NANOSECONDS, "the other threads to move on");
}

EXPORT(void, engine_sleep, unsigned microseconds)
{
    ENTER();
    block_on(&(blocker){.deadline = timeline.now + (int64_t)microseconds * 1000,
                        .what = "the end of a sleep"});
}

static unsigned choose_large(unsigned count)
{
    if (count <= CHOICE_DIGIT)
        return choose_below(CHOICE_SCENARIO, count);
    unsigned base = choose_large((count + CHOICE_DIGIT - 1) / CHOICE_DIGIT) * CHOICE_DIGIT;
    return base + choose_large(count - base < CHOICE_DIGIT ? count - base : CHOICE_DIGIT);
}

EXPORT(unsigned, engine_choose, unsigned count)
{
    ENTER();
    return choose_large(count);
}

EXPORT(void, engine_note, const char *format, unsigned number)
{
    spin_forget();
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* it is a literal in the scenario */
    TELL(STORY_EVENT, format, number);
#pragma GCC diagnostic pop
}

static void *run_client(void *argument)
{
    current->client_body(argument);
    return NULL;
}

EXPORT(engine_thread *, engine_start_thread, void (*body)(void *), void *argument)
{
    ENTER();
    thread *client = thread_start(run_client, argument, false);
    client->client_body = body;
    return (engine_thread *)client;
}

EXPORT(void, engine_join_thread, engine_thread *client)
{
    ENTER();
    thread_join((thread *)client, NO_DEADLINE);
}

EXPORT(void, engine_fail_call, engine_call call, unsigned nth)
{
    world.until_failure[call] = nth;
    if (nth)
        world.call_failed = false;
}

EXPORT(bool, engine_call_failed, void) { return world.call_failed; }

EXPORT(bool, engine_run_is_overdue, void) { return scheduler.effort > OVERDUE_EFFORT; }

static bool pool_has_live_thread(void)
{
    for (bit_set rest = scheduler.runnable | scheduler.blocked; rest;)
        if (threads.slots[take_lowest(&rest)].of_pool)
            return true;
    return false;
}

EXPORT(void, engine_check_leftovers, void)
{
    ENTER();
    outcome.awaiting_leftovers = true;
    while (pool_has_live_thread())
        block_on(&(blocker){.object = &threads, .what = "the pool's threads to end"});
    outcome.awaiting_leftovers = false;
    for (const thread *old = threads.slots; old < threads.slots + threads.slots_used; old++)
        if (old->of_pool && !old->joined && !old->detached)
            fault_of_all(FINDING_LEAK,
                         "%s, started at @0x%" PRIxPTR ", is neither joined nor detached",
                         thread_name(old), old->started_at);
    lifetime_check_leaks();
}

EXPORT(_Noreturn void, engine_broken, unsigned waiver, const char *message)
{
    outcome.waiver = waiver;
    fault(FINDING_BROKEN_PROMISE, "%s", message);
}
