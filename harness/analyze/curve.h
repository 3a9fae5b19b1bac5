/* What a sweep shows: how fast a curve grows, and where it crosses. */
#ifndef ANALYZE_CURVE_H
#define ANALYZE_CURVE_H

#include "analyze/stats.h"

/* y = factor * x^exponent */
typedef struct power_law {
    estimate exponent;
    double factor;
    double r_squared;
} power_law;

/* Least squares on the logarithms of positive values, with Student's interval. An x may repeat.
 * All is NaN without two different x; with only two points the interval is infinite. */
power_law curve_fit_power(const double *x, const double *y, size_t count, double confidence);

typedef enum curve_axis { CURVE_LINEAR, CURVE_LOG } curve_axis;

/* The first x at which y reaches `level`, from either side, by a straight line between neighbours
 * on the given axes. Points come in sweep order; those with a NaN are skipped. NaN if y never does.
 */
double curve_reaches(const double *x, const double *y, size_t count, double level,
                     curve_axis x_axis, curve_axis y_axis);

/* The first x at which curves a and b meet, in the same way. */
double curve_meets(const double *x, const double *a, const double *b, size_t count,
                   curve_axis x_axis, curve_axis y_axis);

#endif
