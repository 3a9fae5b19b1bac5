/* A paired test that stays valid however often it is looked at, so sampling may stop as soon as the
 * answer is clear. Pair i is (top[i], bottom[i]), both positive, measured close together in random
 * order. Pass all pairs so far on each look. The manual is docs/method.md. */
#ifndef ANALYZE_SEQUENTIAL_H
#define ANALYZE_SEQUENTIAL_H

#include "analyze/stats.h"

/* top / bottom. With probability `confidence`, the intervals of all looks hold the true ratio at
 * once. For K comparisons together, pass 1 - (1 - confidence) / K. Until there are enough pairs
 * (7 at 95%, and 3 or 4 more for each tenfold K) the interval is 0 to infinity. */
estimate sequential_ratio(const double *top, const double *bottom, size_t count, double confidence);

/* How far the evidence that top / bottom exceeds `ratio` has come: it is 1 or more whenever
 * sequential_ratio's interval lies above `ratio`, and grows about in step with `count`. Swap the
 * sides to ask the opposite. Far cheaper than sequential_ratio. */
double sequential_progress(const double *top, const double *bottom, size_t count, double ratio,
                           double confidence);

#endif
