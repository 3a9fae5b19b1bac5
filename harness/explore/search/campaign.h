/* Shares a child's time among scenarios and strategies, until a fault or a limit. */
#ifndef HARNESS_EXPLORE_SEARCH_CAMPAIGN_H
#define HARNESS_EXPLORE_SEARCH_CAMPAIGN_H

#include "explore/search/run.h"
#include "explore/search/token.h"

/* Reports the coverage. On true, the last schedule had a fault, in `settings->scene`, and `origin`
 * is its recipe, whose seed is 0 if it was not random. */
bool campaign_finds_fault(const protocol_request *request, run_settings *settings, recipe *origin);

#endif
