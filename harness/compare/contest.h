/* One cell of a comparison: the times of both sides, and the verdict on them. */
#ifndef HARNESS_COMPARE_CONTEST_H
#define HARNESS_COMPARE_CONTEST_H

#include "analyze/stats.h"
#include "measure/status.h"

#include <glib.h>

/* That all intervals of a comparison hold together, over every cell, both clocks and every look. */
#define COMPARE_CONFIDENCE 0.99

typedef enum side { OLD, NEW, SIDES } side;
typedef enum time_kind { WALL, CPU, TIME_KINDS } time_kind;

typedef enum change {
    CHANGE_INCONCLUSIVE,
    CHANGE_SAME,
    CHANGE_FASTER,
    CHANGE_SLOWER,
    CHANGE_FAILED,  /* the new side was wrong, crashed or hung */
    CHANGE_SKIPPED, /* a side does not support the workload */
    CHANGES
} change;

typedef struct judging_rules {
    double threshold;  /* 0.03: times within 3% are the same */
    double drift;      /* how far a machine may move between runs that were not interleaved */
    double confidence; /* of each single interval */
} judging_rules;

typedef struct contest {
    char *name;
    char *workload, *workload_options;
    unsigned workers;
    cell_status status[SIDES];
    GArray *times[TIME_KINDS][SIDES]; /* nanoseconds an iteration, a double for each sample */

    change verdict;
    char *reason;               /* where the ratios do not explain the verdict; else NULL */
    estimate ratio[TIME_KINDS]; /* new time / old time */
    bool unpaired; /* the intervals rest on an allowance for drift, and promise no coverage */
    bool settled;  /* more samples would add nothing */

    /* What the schedule goes by. */
    unsigned attempts; /* at a pair */
    double seconds;    /* that they took */
    double suspicion;  /* 0 to 1: how far the evidence of a slowdown has come */
    bool cleared;      /* a slowdown is ruled out */
    size_t judged;     /* pairs behind `ratio` */
} contest;

/* `label` tells apart the pools of a folder that has several, and may be NULL. */
contest *contest_new(const char *label, const char *workload, const char *options,
                     unsigned workers);
void contest_free(contest *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(contest, contest_free)

void contest_add(contest *self, side which, double wall_ns, double cpu_ns);
size_t contest_samples(const contest *self, side which);
double contest_median(const contest *self, time_kind kind, side which);

/* Ends the contest with a verdict that comes from no interval. */
void contest_settle(contest *self, change verdict, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Records how the sides ended, with their reasons, and settles the contest if that rules out a
 * ratio. CELL_TOO_SLOW is left to the caller, who knows the limit. */
void contest_record(contest *self, const cell_status status[SIDES], char *const reasons[SIDES]);

double confidence_for_cells(size_t cells);

/* Judge after each interleaved pair, and finish once after the last. */
void contest_judge_pairs(contest *self, const judging_rules *rules);
void contest_finish_pairs(contest *self, const judging_rules *rules);

/* For samples that come from separate runs. */
void contest_judge_runs(contest *self, const judging_rules *rules);

/* The least slowdown that intervals of this width would have shown, as a fraction; or INFINITY. */
double contest_visible_slowdown(const contest *self, const judging_rules *rules);

const char *change_name(change verdict);
static inline bool change_is_finding(change verdict)
{
    return verdict == CHANGE_SLOWER || verdict == CHANGE_FAILED;
}

static inline const char *side_name(side which) { return which == OLD ? "old" : "new"; }
static inline side other_side(side which) { return which == OLD ? NEW : OLD; }

#endif
