#include "analyze/curve.h"

#include "analyze/distribution.h"

#include <math.h>

static bool all_equal(const double *values, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (values[i] != values[0])
            return false;
    return true;
}

power_law curve_fit_power(const double *x, const double *y, size_t count, double confidence)
{
    if (all_equal(x, count))
        return (power_law){{NAN, NAN, NAN, 0}, NAN, NAN};

    double x_centre = stats_geometric_mean(x, count);
    double y_centre = stats_geometric_mean(y, count);
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (size_t i = 0; i < count; i++) {
        double dx = log(x[i] / x_centre);
        double dy = log(y[i] / y_centre);
        xx += dx * dx;
        xy += dx * dy;
        yy += dy * dy;
    }

    double slope = xy / xx;
    double residue = fmax(0, yy - slope * xy);
    double margin = INFINITY;
    if (count > 2)
        margin = student_bound(count - 2, confidence) * sqrt(residue / (double)(count - 2) / xx);
    return (power_law){.exponent = {slope, slope - margin, slope + margin, confidence},
                       .factor = y_centre / pow(x_centre, slope),
                       .r_squared = all_equal(y, count) ? 1 : 1 - residue / yy};
}

static double position_on(curve_axis axis, double value)
{
    return axis == CURVE_LOG ? log(value) : value;
}

static double between(curve_axis axis, double from, double to, double share)
{
    return axis == CURVE_LOG ? from * pow(to / from, share) : from + (to - from) * share;
}

double curve_meets(const double *x, const double *a, const double *b, size_t count,
                   curve_axis x_axis, curve_axis y_axis)
{
    double last_x = NAN;
    double last_gap = NAN;
    for (size_t i = 0; i < count; i++) {
        double gap = position_on(y_axis, a[i]) - position_on(y_axis, b[i]);
        if (!isfinite(gap) || !isfinite(position_on(x_axis, x[i])))
            continue;
        if (gap == 0)
            return x[i];
        if (gap * last_gap < 0)
            return between(x_axis, last_x, x[i], last_gap / (last_gap - gap));
        last_x = x[i];
        last_gap = gap;
    }
    return NAN;
}

double curve_reaches(const double *x, const double *y, size_t count, double level,
                     curve_axis x_axis, curve_axis y_axis)
{
    g_autofree double *flat = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        flat[i] = level;
    return curve_meets(x, y, flat, count, x_axis, y_axis);
}
