/* Chooses an axis's scale, range and ticks from the values that it must show. */
#ifndef HARNESS_REPORT_AXIS_H
#define HARNESS_REPORT_AXIS_H

#include "report/chart.h"

#include <stdbool.h>

typedef struct axis {
    chart_axis spec;
    double least, most; /* of the values */
    double min, max;    /* of the axis: of all that was covered, until it is fitted */
    double min_positive;
    bool log;
} axis;

typedef struct tick {
    double at;
    char label[96];
} tick;

axis axis_start(const chart_axis *spec);

/* A value has a say in the scale. A bound is only kept in view, where the scale can show it. */
void axis_add_value(axis *self, double value);
void axis_add_bound(axis *self, double bound);

/* Settles the scale and the range. A linear axis that is `from_zero` includes 0. */
void axis_fit(axis *self, bool from_zero);

/* Where a value lies, from 0 at `min` to 1 at `max`, and the reverse. */
double axis_position(const axis *self, double value);
double axis_value_at(const axis *self, double position);

/* Round values within the range, about `wanted` of them at most, as an array of tick. */
GArray *axis_ticks(const axis *self, int wanted);

/* The label, saying so when the scale is logarithmic. */
char *axis_title(const axis *self);

#endif
