/* Whether a fault is one of memory ordering, and which line would mend it. */
#ifndef HARNESS_EXPLORE_SEARCH_DIAGNOSE_H
#define HARNESS_EXPLORE_SEARCH_DIAGNOSE_H

#include "explore/search/follow.h"

/* Adds remarks to the finding. Its effort and seeds are fixed, so a replay says the same. */
void diagnose(const run_settings *settings, symptom wanted, const script *faulty);

#endif
