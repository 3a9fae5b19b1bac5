/* Replays an excerpt on each candidate in rounds, drops the losers, and holds a final. */
#ifndef HARNESS_ADVISE_TOURNAMENT_H
#define HARNESS_ADVISE_TOURNAMENT_H

#include "measure/sampler.h"
#include "support/progress.h"

typedef struct candidate {
    cell *place;
    double least_ns;  /* that a replay can take on that many workers */
    GArray *scores;   /* of double, one a round; lower is better */
    const char *fate; /* why it left; NULL while it is in */
} candidate;

/* Takes the cell over. */
candidate *candidate_new(cell *place, double least_ns);
void candidate_free(void *self);
estimate candidate_score(const candidate *self);

typedef struct tournament {
    GPtrArray *candidates; /* the preferred first: among equals, the earliest wins */
    const char *measure;   /* see sample_value */
    double started, budget_seconds;
    progress *bar;

    /* The outcome. */
    candidate *winner, *runner_up; /* each may be NULL */
    estimate margin;               /* the runner-up's score over the winner's, from the final */
    unsigned final_rounds;
} tournament;

/* Leaves the last tenth of the budget to the caller. */
void tournament_run(tournament *self);

/* One replay, as the tournament takes them. `expected_ns` is what a good pool would need. */
sample *tournament_sample(const tournament *self, const cell *place, double expected_ns);

/* The share of the budget that has gone. */
double tournament_spent(const tournament *self);

#endif
