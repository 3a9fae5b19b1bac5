/* One schedule of one scenario, from a clean process state to its outcome. */
#ifndef HARNESS_EXPLORE_SEARCH_RUN_H
#define HARNESS_EXPLORE_SEARCH_RUN_H

#include "explore/calls/world.h"
#include "explore/core/choice.h"
#include "explore/core/outcome.h"
#include "explore/memory/trial.h"

typedef struct run_settings {
    const scenario *scene;
    bool stale_loads;
    membarrier_policy membarrier;
    bool narrate;
    uint64_t livelock_effort; /* 0: LIVELOCK_EFFORT */
    ordering_trial trial;
} run_settings;

/* Makes the hooks safe to call outside a schedule. `startup` is the constructor not to run. */
void runs_prepare(void (*startup)(int, char **));

/* The details are then in `outcome`, and the deviations in `choices.taken`. */
verdict run_schedule(const run_settings *settings, chooser strategy);

/* What the last schedule cost, in effort. */
uint64_t run_cost(void);

#endif
