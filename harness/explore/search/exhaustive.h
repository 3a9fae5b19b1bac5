/* Depth-first search of every schedule within a bound, which then grows (Musuvathi and Qadeer,
 * PLDI 2007). A pre-emption counts against the bound, and so does each stale load, surprise and
 * early time-out. Which thread follows one that blocks, which waiter wakes and what the scenario
 * chooses are free. To keep the search small, a scenario gets only the two simplest answers to each
 * of its choices (one or two workers, say), and a spin only the shortest patience. */
#ifndef HARNESS_EXPLORE_SEARCH_EXHAUSTIVE_H
#define HARNESS_EXPLORE_SEARCH_EXHAUSTIVE_H

#include "explore/search/run.h"

#define MAX_BRANCHES 2048

typedef struct branch {
    bit_set options, untried;
    unsigned answer;
} branch;

/* Start from all zeros. */
typedef struct exhaustive_search {
    unsigned bound; /* being searched now: every lower one is complete */
    bool stopped;   /* at the highest bound, or at a schedule that was too long to search */
    size_t depth;
    branch path[MAX_BRANCHES];
} exhaustive_search;

verdict exhaustive_run_next(exhaustive_search *search, const run_settings *settings);

#endif
