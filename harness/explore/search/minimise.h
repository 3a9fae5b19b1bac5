/* Finding the simplest schedule that still shows a fault. */
#ifndef HARNESS_EXPLORE_SEARCH_MINIMISE_H
#define HARNESS_EXPLORE_SEARCH_MINIMISE_H

#include "explore/search/follow.h"

/* Settings for the runs after a finding is certain, which call a livelock much sooner. */
run_settings hasty_settings(const run_settings *settings, symptom wanted);

/* Replaces `faulty` by a script with as few deviations as a fixed effort can find. */
void minimise(const run_settings *settings, symptom wanted, script *faulty);

#endif
