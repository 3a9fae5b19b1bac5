#include "explore/search/minimise.h"

#include "explore/core/scheduler.h"
#include "explore/search/random.h"

#include <string.h>

#define HASTY_LIVELOCK_EFFORT ((uint64_t)1 << 16)
#define MINIMISING_EFFORT ((uint64_t)40 << 20)
#define FRESH_STARTS 3000
#define MAX_SHRINKS 30
#define LONG_SCRIPT 200

typedef struct minimiser {
    run_settings settings;
    symptom wanted;
    uint64_t spent;
} minimiser;

run_settings hasty_settings(const run_settings *settings, symptom wanted)
{
    run_settings hasty = *settings;
    if (wanted.endless)
        hasty.livelock_effort = HASTY_LIVELOCK_EFFORT;
    return hasty;
}

static bool still_fails(minimiser *self, chooser strategy)
{
    bool fails = reproduces(&self->settings, strategy, self->wanted);
    self->spent += run_cost();
    return fails;
}

static bool has_effort_left(const minimiser *self) { return self->spent < MINIMISING_EFFORT; }

static script edited;

static bool keeps_edit(minimiser *self, script *best)
{
    bool fails = (edited.count <= LONG_SCRIPT && still_fails(self, follow_landmarks(&edited))) ||
                 still_fails(self, follow(&edited));
    if (fails)
        script_copy(best, &choices.taken);
    return fails;
}

static bool try_without(minimiser *self, script *best, size_t start, size_t length)
{
    size_t end = start + length < best->count ? start + length : best->count;
    script_copy(&edited, best);
    memmove(&edited.deviations[start], &edited.deviations[end],
            (best->count - end) * sizeof(deviation));
    edited.count -= end - start;
    return keeps_edit(self, best);
}

/* Fewer workers and tasks, and shorter spins. */
static void lower_answers(minimiser *self, script *best)
{
    for (size_t i = 0; i < best->count && has_effort_left(self); i++) {
        deviation one = best->deviations[i];
        if ((one.kind == CHOICE_SCENARIO || one.kind == CHOICE_PATIENCE) && one.answer > 1) {
            script_copy(&edited, best);
            edited.deviations[i].answer--;
            i -= keeps_edit(self, best);
        }
    }
}

/* Delta debugging (Zeller and Hildebrandt, 2002). Short runs of deviations are tried at every
 * offset, since a switch away and the switch back must go together. */
static void shrink(minimiser *self, script *best)
{
    for (size_t before = SIZE_MAX; best->count < before;) {
        before = best->count;
        lower_answers(self, best);
        for (size_t length = before; length > 0; length = length > 4 ? length / 2 : length - 1)
            for (size_t start = 0; start < best->count && has_effort_left(self);)
                if (!try_without(self, best, start, length))
                    start += length > 4 ? length : 1;
    }
}

/* A stale load that the fault does not need would mislead most. */
static size_t complexity(const script *schedule)
{
    size_t total = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        const deviation *one = &schedule->deviations[i];
        total += one->kind == CHOICE_STALE      ? 6U
                 : one->kind == CHOICE_SURPRISE ? 4U
                 : one->kind == CHOICE_SCENARIO ? 1U + (one->answer > 1)
                                                : 2U;
    }
    return total;
}

/* It is cheaper to find a short schedule than to shrink a long one. */
static void look_for_shorter(minimiser *self, script *best)
{
    for (uint64_t seed = 0; best->count > LONG_SCRIPT && self->spent < MINIMISING_EFFORT / 3;
         seed++)
        if (still_fails(self, at_random(~seed, choices.asked, 0)) &&
            choices.taken.count < best->count)
            script_copy(best, &choices.taken);
}

void minimise(const run_settings *settings, symptom wanted, script *faulty)
{
    static script best, other;
    minimiser self = {hasty_settings(settings, wanted), wanted, 0};
    script_copy(&best, faulty);
    look_for_shorter(&self, &best);
    shrink(&self, &best);
    unsigned shrinks = 0;
    for (uint64_t seed = 0;
         seed < FRESH_STARTS && shrinks < MAX_SHRINKS && best.count > 1 && has_effort_left(&self);
         seed++) {
        chooser strategy = seed % 8 == 7 ? near_to(&best, seed) : simply_at_random(&best, seed);
        if (!still_fails(&self, strategy))
            continue;
        script_copy(&other, &choices.taken);
        shrink(&self, &other);
        shrinks++;
        if (complexity(&other) < complexity(&best))
            script_copy(&best, &other);
    }
    if (!wanted.endless || faulty->count == 0 || reproduces(settings, follow(&best), wanted))
        script_copy(faulty, &best);
}
