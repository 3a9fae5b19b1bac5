/* A faulty schedule as a finding: where each thread stands, and a short story of how it got there.
 */
#ifndef HARNESS_EXPLORE_SEARCH_REPORT_H
#define HARNESS_EXPLORE_SEARCH_REPORT_H

#include "explore/search/run.h"

/* Runs the script once more to record it. False, with nothing reported, if it has no fault. */
bool report_schedule(const run_settings *settings, const script *schedule, const char *token);

#endif
