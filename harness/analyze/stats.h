/* Estimates from a fixed number of samples. Inputs are never changed, need not be sorted, and hold
 * no NaN. The manual is docs/method.md. */
#ifndef ANALYZE_STATS_H
#define ANALYZE_STATS_H

#include <stdbool.h>
#include <stddef.h>

#define STATS_CONFIDENCE 0.95

typedef struct estimate {
    double value, low, high; /* all NaN when there is no data */
    /* How often such an interval holds the truth. Too few samples cannot reach the confidence that
     * was asked for: the interval is then the widest there is, and this says what it is worth. */
    double coverage;
} estimate;

/* Interpolates linearly between order statistics, as NumPy and R do. NaN when `count` is 0. */
double stats_quantile(const double *values, size_t count, double fraction);
double stats_median(const double *values, size_t count);

/* Of positive values. NaN when `count` is 0. */
double stats_geometric_mean(const double *values, size_t count);

/* The median between two order statistics, which assumes nothing of the distribution. 95% takes 6
 * samples; 5 give 93.75%, 3 give 75% and 1 gives 0. */
estimate stats_median_interval(const double *values, size_t count, double confidence);

/* The two-sided p-value of the Mann-Whitney U test. 1 when a side is empty. */
double stats_rank_test(const double *a, size_t a_count, const double *b, size_t b_count);

/* Whether two cells can be told apart at STATS_CONFIDENCE. Never with 3 samples a side or fewer. */
bool stats_differ(const double *a, size_t a_count, const double *b, size_t b_count);

/* top / bottom from independent positive samples: the median of all ratios of one to the other
 * (Hodges-Lehmann), with the interval that inverts the U test. */
estimate stats_ratio(const double *top, size_t top_count, const double *bottom, size_t bottom_count,
                     double confidence);

/* top / bottom from positive samples taken in pairs, with the interval that inverts Wilcoxon's
 * signed-rank test. To look more than once, use sequential.h. */
estimate stats_paired_ratio(const double *top, const double *bottom, size_t count,
                            double confidence);

#endif
