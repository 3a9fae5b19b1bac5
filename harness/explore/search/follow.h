/* The strategy that follows a script. A deviation that no longer fits is passed over. */
#ifndef HARNESS_EXPLORE_SEARCH_FOLLOW_H
#define HARNESS_EXPLORE_SEARCH_FOLLOW_H

#include "explore/search/run.h"

/* `guide` is not `choices.taken`, and must last for the run. */
chooser follow(const script *guide);

/* The same by landmarks, for a short script that was recorded in this process. */
chooser follow_landmarks(const script *guide);

/* The finding that a search is to reproduce. */
typedef struct symptom {
    finding_kind kind;
    unsigned waiver;
    bool endless;
} symptom;

static inline symptom last_symptom(void)
{
    return (symptom){outcome.kind, outcome.waiver, outcome.endless};
}

static inline bool reproduces(const run_settings *settings, chooser strategy, symptom wanted)
{
    return run_schedule(settings, strategy) == VERDICT_FAULT && outcome.kind == wanted.kind &&
           outcome.waiver == wanted.waiver && outcome.endless == wanted.endless;
}

#endif
