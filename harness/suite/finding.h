/* Computes a [finding] from a run. */
#ifndef HARNESS_SUITE_FINDING_H
#define HARNESS_SUITE_FINDING_H

#include "suite/group.h"
#include "suite/suite.h"

suite_finding *finding_compute(const results *run, const view *asked);
void finding_free(suite_finding *self);

/* ---- For the kinds of finding. Each looks at one group, and adds clauses to its sentence. ---- */

typedef struct inquiry {
    const view *asked;
    const group *cells;
    GString *clauses;
    suite_verdict verdict; /* the worst so far */
} inquiry;

void inquiry_say(inquiry *self, suite_verdict verdict, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Says why the pool has no value, which leaves a claim untold. */
void inquiry_lacks(inquiry *self, const line *pool);

/* Whether the whole interval is within the bounds, of which either may be NaN. */
suite_verdict verdict_of(estimate measured, double min, double max);

/* The metric in cell `top` over that in `bottom`. */
estimate ratio_between(const metric *read, const cell *top, const cell *bottom);

typedef struct estimate_text {
    char text[112];
} estimate_text;

/* "1.2 ms (1.1 ms to 1.4 ms)", or without the interval where it adds nothing. */
estimate_text estimate_format(chart_unit unit, estimate value);

/* With one cell a pool: finding_cells.c. */
void find_best(inquiry *self);
void find_ratio(inquiry *self);
void find_threshold(inquiry *self);
void find_order(inquiry *self);

/* Each pool's geometric mean ratio to the best, over the groups. */
char *mean_ratios_to_best(const GPtrArray *groups, const view *asked);

/* Along x: finding_curves.c. */
void find_exponent(inquiry *self);
void find_crossover(inquiry *self);
void find_reach(inquiry *self);

#endif
