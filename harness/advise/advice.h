/* The question that `advise` was asked, and its answer. */
#ifndef HARNESS_ADVISE_ADVICE_H
#define HARNESS_ADVISE_ADVICE_H

#include "advise/excerpt.h"
#include "advise/tournament.h"

typedef enum goal { GOAL_THROUGHPUT, GOAL_P99, GOAL_CPU } goal;
extern const char *const goal_names[];

typedef struct advice {
    const trace *work;
    goal aim;
    double speed;
    const char *own_plugin; /* of --source, or NULL */

    excerpt *replayed;
    tournament contest;
    /* The winner, given all the work at once. Both are NaN if that was not measured. */
    double most_tasks_per_second, saturating_speed;
    char *flood_fault; /* the finding that this showed in it, or NULL */
} advice;

void advice_clear(advice *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(advice, advice_clear)

/* The sizes worth trying on this trace, of unsigned. */
GArray *advice_sizes(const trace *work, goal aim, double speed);

/* `pools` are choices, the preferred first. The scripts go into `folder`. */
gboolean advice_measure(advice *self, const GPtrArray *pools, const GArray *sizes,
                        double budget_seconds, const char *folder, GError **error);

/* answer.c */
void advice_print(const advice *self);
json_t *advice_to_json(const advice *self);

#endif
