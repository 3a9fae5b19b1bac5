#include "explore/core/spin.h"

#include "explore/core/choice.h"
#include "explore/core/scheduler.h"
#include "explore/core/story.h"
#include "explore/core/timeline.h"

#include <string.h>

#define REPEATS_OF_A_SPIN 12
#define TURNS_UNTIL_WEARY 3
#define FIRST_TURN_STEPS 8U
#define MAX_TURN_DOUBLINGS 7

static const unsigned patient_steps[PATIENCE_LEVELS] = {0, 1 << 9, 1 << 13, 1 << 18, 1 << 23};

spin_state spin;

void spin_reset(void)
{
    spin.steps_left = spin.patience = spin.patience_needed = 0;
    spin.patience_wasted = false;
    spin.weary = spin.jitter = 0;
    spin.stint++;
}

static void end_long_turn(void)
{
    unsigned steps = patient_steps[spin.patience] - spin.steps_left, level = 1;
    while (patient_steps[level] < steps)
        level++;
    if (level > spin.patience_needed)
        spin.patience_needed = level;
    spin.patience = 0;
    scheduler_restart_fair_run();
    TELL(STORY_EVENT, "stops spinning after %u more steps", steps);
}

void spin_saw_news(void)
{
    if (UNLIKELY(spin.steps_left > 0)) {
        scheduler_refund(spin.steps_left);
        if (spin.patience)
            end_long_turn();
        spin.steps_left = 0;
    }
    current->spin.repeats = 0;
}

static void start_afresh(thread *self)
{
    spin_saw_news();
    self->spin.turns = 0;
    spin.weary &= ~bit(self->id);
}

void spin_forget(void)
{
    start_afresh(current);
    memset(current->spin.visited, 0, sizeof current->spin.visited);
    current->spin.clock_reads = 0;
}

bool spin_observe(const void *object)
{
    thread *self = current;
    uint64_t operation = hash_to(self->site + ((uintptr_t)object << 20), 10);
    bit_set *word = &self->spin.visited[operation / 64];
    if (*word & bit(operation % 64))
        return ++self->spin.repeats >= REPEATS_OF_A_SPIN;
    *word |= bit(operation % 64);
    spin.novelties++;
    start_afresh(self);
    return false;
}

unsigned spin_vary(unsigned steps)
{
    return 1 + (unsigned)(next_random(&spin.jitter) % (2 * (uint64_t)steps));
}

static void fast_forward(unsigned steps)
{
    scheduler_spend(steps);
    spin.steps_left = steps;
}

void spin_end_turn(void)
{
    scheduler_refund(spin.steps_left);
    spin.steps_left = 0;
    if (spin.patience) {
        spin.patience_wasted = true;
        spin.patience = 0;
        scheduler_restart_fair_run();
    }
}

void spin_take_turns(void)
{
    thread *self = current;
    spin_end_turn();
    if (self->spin.turns++ == 0) {
        TELL(STORY_DETAIL, "spins");
        spin.patience = choose_below(CHOICE_PATIENCE, PATIENCE_LEVELS);
        if (spin.patience) {
            fast_forward(patient_steps[spin.patience]);
            return;
        }
    }
    if (self->spin.turns >= TURNS_UNTIL_WEARY)
        spin.weary |= bit(self->id);
    if ((scheduler.runnable & ~spin.weary) == 0)
        timeline_skip_idle_time();

    uint64_t novelties = spin.novelties;
    give_way();
    if (novelties != spin.novelties) {
        self->spin.repeats = 0;
        return;
    }
    unsigned doublings =
        self->spin.turns < MAX_TURN_DOUBLINGS ? self->spin.turns : MAX_TURN_DOUBLINGS;
    fast_forward(spin_vary(FIRST_TURN_STEPS << doublings));
}
