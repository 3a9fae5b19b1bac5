#include "explore/core/choice.h"

#include "explore/core/scheduler.h"

#include <string.h>

/* A strategy may be unfair. After this many choices without progress, the usual answers take over
 * until there is some. */
#define UNFAIR_CHOICES 2000

choice_state choices;

void choices_reset(chooser strategy)
{
    choices.strategy = strategy;
    choices.asked = choices.since_progress = 0;
    choices.cut_short = false;
    choices.taken.count = 0;
}

unsigned choose_among_several(choice_kind kind, bit_set options, unsigned usual)
{
    if (!choices.strategy || choices.since_progress == UNFAIR_CHOICES ||
        choices.taken.count == MAX_DEVIATIONS) {
        choices.cut_short = true;
        return usual;
    }
    choices.asked++;
    choices.since_progress++;
    unsigned answer = choices.strategy(kind, options, usual);
    if (answer != usual) {
        choices.taken.deviations[choices.taken.count++] =
            (deviation){current->choices, (uint8_t)current->id, (uint8_t)kind, (uint8_t)answer,
                        choice_landmark(kind)};
        scheduler_restart_fair_run();
    }
    return answer;
}

void script_copy(script *into, const script *from)
{
    into->count = from->count;
    memcpy(into->deviations, from->deviations, from->count * sizeof(deviation));
}

unsigned script_highest(const script *searched, choice_kind kind)
{
    unsigned highest = 0;
    for (size_t i = 0; i < searched->count; i++)
        if (searched->deviations[i].kind == kind && searched->deviations[i].answer > highest)
            highest = searched->deviations[i].answer;
    return highest;
}
