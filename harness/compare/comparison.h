/* A whole comparison: its cells, and what they add up to. */
#ifndef HARNESS_COMPARE_COMPARISON_H
#define HARNESS_COMPARE_COMPARISON_H

#include "compare/contest.h"
#include "measure/results.h"

/* One side: a pool to run, or what was stored of a run. */
typedef struct party {
    char *label;
    choice *pool;
    results *stored;
} party;

typedef struct comparison {
    party sides[SIDES];
    judging_rules rules;
    double budget_seconds;
    bool require_decision, fail_fast;

    GPtrArray *contests; /* of contest */
    GPtrArray *notes;    /* of char *: what the reader must know to weigh the result */
    double seconds;      /* spent on samples */
} comparison;

comparison *comparison_new(void);
void comparison_free(comparison *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(comparison, comparison_free)

/* A note that is there already is not repeated. */
void comparison_note(comparison *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline bool comparison_is_interleaved(const comparison *self)
{
    return self->sides[OLD].pool && self->sides[NEW].pool;
}

unsigned comparison_count(const comparison *self, change verdict);
exit_status comparison_status(const comparison *self);

/* The outcome in a few sentences. */
char *comparison_summary(const comparison *self);

#endif
