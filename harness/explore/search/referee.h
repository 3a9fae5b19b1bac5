/* A fresh process, which must see a fault too before it is reported. One that depends on what
 * earlier schedules left behind would not replay. */
#ifndef HARNESS_EXPLORE_SEARCH_REFEREE_H
#define HARNESS_EXPLORE_SEARCH_REFEREE_H

#include "explore/search/follow.h"

/* Forks it. Call this before any schedule has run. */
void referee_start(void);

bool referee_confirms(const run_settings *settings, symptom wanted, const script *faulty);

#endif
