/* Which cell gets the next pair of samples. The choice looks only at earlier pairs, so it cannot
 * bias the sequential test. */
#ifndef HARNESS_COMPARE_SCHEDULE_H
#define HARNESS_COMPARE_SCHEDULE_H

#include "compare/contest.h"

/* Sets *index, unless every contest is settled or no further pair fits in the time left. */
bool schedule_next(const GPtrArray *contests, double seconds_left, guint *index);

#endif
