#include "explore/core/scheduler.h"

#include "explore/core/choice.h"
#include "explore/core/outcome.h"
#include "explore/core/spin.h"
#include "explore/core/story.h"
#include "explore/core/timeline.h"
#include "explore/memory/volatile.h"

#include <stdio.h>

enum { STEP_EFFORT = 6, SWITCH_EFFORT = 16, BLOCK_EFFORT = 64, HOGGING_EFFORT = 4096 };

#define STALLING_EFFORT 8192
#define MAX_EFFORT (LIVELOCK_EFFORT * 16)
#define STEP_NANOSECONDS 20
#define SLICE_STEPS 400
#define SHORT_SLICE_STEPS 8 /* while stalling, so that every gap between two steps is tried */

scheduler_state scheduler;

void scheduler_reset(uint64_t livelock_effort)
{
    scheduler = (scheduler_state){.slice_left = SLICE_STEPS, .livelock_effort = livelock_effort};
}

void scheduler_admit(thread *started) { scheduler.runnable |= bit(started->id); }

void scheduler_restart_fair_run(void) { scheduler.fair_since = scheduler.effort; }

void scheduler_progress(void)
{
    choices.since_progress = 0;
    timeline.idle_skips = 0;
    scheduler_restart_fair_run();
}

bool scheduler_is_stalling(void)
{
    return !spin.patience && scheduler.effort > scheduler.fair_since + STALLING_EFFORT;
}

void scheduler_spend(uint64_t effort) { scheduler.effort += effort; }
void scheduler_refund(uint64_t effort) { scheduler.effort -= effort; }

static void check_for_livelock(void)
{
    if (scheduler.effort > scheduler.fair_since + scheduler.livelock_effort)
        fault_of_all(FINDING_LIVELOCK,
                     "threads keep running, in fair turns, but nothing gets done");
    if (scheduler.effort > MAX_EFFORT)
        abandon("it takes too many steps");
}

static void switch_to(unsigned id)
{
    thread *from = current, *to = &threads.slots[id];
    if (scheduler.timed & bit(id))
        timeline_advance_to(to->blocker.deadline);
    scheduler.slice_left = scheduler_is_stalling() ? spin_vary(SHORT_SLICE_STEPS) : SLICE_STEPS;
    if (to == from)
        return;
    volatile_settle();
    scheduler.effort += SWITCH_EFFORT;

    spin.stint++;
    current = to;
    fiber_switch(&from->fiber, &to->fiber);
    if (UNLIKELY(from->cancel_anywhere))
        thread_test_cancel();
}

static void pass_turn(choice_kind kind)
{
    spin_end_turn();
    check_for_livelock();
    if (!scheduler.runnable || scheduler_is_stalling())
        timeline_skip_idle_time();
    if (!scheduler.runnable)
        fault_of_all(FINDING_DEADLOCK, "every thread is blocked, and none can be woken");
    switch_to(choose(kind, scheduler.runnable | scheduler.timed,
                     next_round(scheduler.runnable, current->id)));
}

void give_way(void) { pass_turn(CHOICE_YIELD); }

void give_way_if_hogging(void)
{
    if (outcome.running && scheduler.effort_at_hogging_check == scheduler.effort) {
        scheduler.effort += HOGGING_EFFORT;
        give_way();
    }
    scheduler.effort_at_hogging_check = scheduler.effort;
}

OUT_OF_LINE static void preempt_for(unsigned id)
{
    TELL(STORY_TURN, STORY_PREEMPTED);
    switch_to(id);
}

void step(const void *object)
{
    current->last_object = object;
    volatile_settle();
    scheduler.effort += STEP_EFFORT;
    if (UNLIKELY((timeline.now += STEP_NANOSECONDS) >= timeline.next_deadline))
        timeline_advance_to(timeline.now);
    bool spinning = spin_observe(object);
    if (spin.steps_left > 0) {
        spin.steps_left--;
    } else if (spinning) {
        spin_take_turns();
    } else if (UNLIKELY(--scheduler.slice_left == 0)) {
        give_way();
    } else {
        unsigned id = choose(CHOICE_PREEMPT, scheduler.runnable | scheduler.timed, current->id);
        if (id != current->id)
            preempt_for(id);
    }
}

void scheduler_retire(void)
{
    scheduler.runnable &= ~bit(current->id);
    pass_turn(CHOICE_NEXT);
    __builtin_unreachable();
}

const char *describe_wait(const blocker *cause)
{
    static char text[200];
    char number[16] = "", holder[48] = "";
    if (cause->number)
        snprintf(number, sizeof number, " %u", cause->number);
    if (cause->owner && *cause->owner)
        snprintf(holder, sizeof holder, " (held by %s)", thread_name(*cause->owner));
    snprintf(text, sizeof text, "waits for %s%s%s%s", cause->what, number, holder,
             cause->deadline && cause->object ? " (with a time-out)" : "");
    return text;
}

wake_cause block_on(const blocker *cause)
{
    thread *self = current;
    if (cause->cancellable && self->cancel_requested && !self->cancel_disabled)
        return WAKE_CANCELLED;
    spin_forget();
    TELL(cause->owner || !cause->object ? STORY_DETAIL : STORY_EVENT, "%s", describe_wait(cause));
    self->blocker = *cause;
    scheduler.effort += BLOCK_EFFORT;
    scheduler.runnable &= ~bit(self->id);
    scheduler.blocked |= bit(self->id);
    if (cause->deadline != NO_DEADLINE) {
        scheduler.timed |= bit(self->id);
        if (cause->deadline < timeline.next_deadline)
            timeline.next_deadline = cause->deadline;
    }
    pass_turn(CHOICE_NEXT);
    if (self->woken_by == WAKE_TIMED_OUT && cause->object)
        TELL(STORY_EVENT, "times out");
    return self->woken_by;
}

void wake(thread *waiter, wake_cause cause)
{
    waiter->woken_by = cause;
    scheduler.blocked &= ~bit(waiter->id);
    scheduler.timed &= ~bit(waiter->id);
    scheduler.runnable |= bit(waiter->id);
    /* A thread that keeps taking a lock back must not starve the one that it has just woken. */
    if (UNLIKELY(scheduler_is_stalling())) {
        scheduler.slice_left = 1;
        spin_end_turn();
    }
}

bit_set waiters_on(const void *object)
{
    bit_set waiters = 0;
    for (bit_set rest = scheduler.blocked; rest;) {
        unsigned id = take_lowest(&rest);
        if (threads.slots[id].blocker.object == object)
            waiters |= bit(id);
    }
    return waiters;
}

void wake_all(const void *object)
{
    for (bit_set rest = waiters_on(object); rest;)
        wake(&threads.slots[take_lowest(&rest)], WAKE_SIGNALLED);
}
