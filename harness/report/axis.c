#include "report/axis.h"

#include "report/quantity.h"

#include <math.h>

#define LOG_WHEN_APART 40 /* beyond this ratio, the smallest bar would be a sliver */
#define MARGIN 0.05
#define LARGEST 1e100 /* keeps the arithmetic on a range finite, whatever a stored file holds */

axis axis_start(const chart_axis *spec)
{
    return (axis){*spec, INFINITY, -INFINITY, INFINITY, -INFINITY, INFINITY, false};
}

void axis_add_bound(axis *self, double bound)
{
    if (!(fabs(bound) < LARGEST))
        return;
    self->min = fmin(self->min, bound);
    self->max = fmax(self->max, bound);
    if (bound > 1 / LARGEST)
        self->min_positive = fmin(self->min_positive, bound);
}

void axis_add_value(axis *self, double value)
{
    self->least = fmin(self->least, value);
    self->most = fmax(self->most, value);
    axis_add_bound(self, value);
}

static bool wants_log(const axis *self)
{
    if (self->least <= 0 || !isfinite(self->min_positive) || self->spec.scale == CHART_LINEAR)
        return false;
    return self->spec.scale == CHART_LOG || self->most > LOG_WHEN_APART * self->least;
}

void axis_fit(axis *self, bool from_zero)
{
    self->log = wants_log(self);
    if (self->log) {
        double ratio = self->max / self->min_positive;
        double margin = fmax(pow(ratio, MARGIN), 1 + MARGIN);
        self->min = self->min_positive / margin;
        self->max *= margin;
        return;
    }
    if (self->min > self->max)
        self->min = self->max = 0;
    if (from_zero) {
        self->min = fmin(self->min, 0);
        self->max = fmax(self->max, 0);
    }
    /* Never so narrow that ticks of three digits would read alike. */
    double margin = fmax(self->max - self->min, fabs(self->max)) * MARGIN;
    if (margin < 1 / LARGEST)
        margin = 1;
    if (!from_zero || self->min < 0)
        self->min -= margin;
    self->max += margin;
}

double axis_position(const axis *self, double value)
{
    if (self->log)
        return log(value / self->min) / log(self->max / self->min);
    return (value - self->min) / (self->max - self->min);
}

double axis_value_at(const axis *self, double position)
{
    if (self->log)
        return self->min * pow(self->max / self->min, position);
    return self->min + position * (self->max - self->min);
}

static void add_tick(const axis *self, GArray *ticks, double at)
{
    if (at < self->min || at > self->max)
        return;
    tick added = {at};
    short_text label = at == 0 ? (short_text){"0"} : quantity(at, self->spec.unit);
    g_strlcpy(added.label, label.text, sizeof added.label);
    g_array_append_val(ticks, added);
}

/* The least round number that is not below `step`: 1, 2 or 5 times a power of ten, or for bytes a
 * power of two. */
static double round_step(double step, chart_unit unit)
{
    if (unit == CHART_BYTES)
        return exp2(ceil(log2(step)));
    double power = pow(10, floor(log10(step)));
    return power * (step <= power ? 1 : step <= 2 * power ? 2 : step <= 5 * power ? 5 : 10);
}

static void add_even_ticks(const axis *self, GArray *ticks, int wanted)
{
    double step = round_step((self->max - self->min) / wanted, self->spec.unit);
    double first = ceil(self->min / step);
    for (int i = 0; i <= wanted; i++)
        add_tick(self, ticks, (first + i) * step);
}

static void add_power_ticks(const axis *self, GArray *ticks, int wanted)
{
    bool bytes = self->spec.unit == CHART_BYTES;
    double base = bytes ? 2 : 10;
    double low = log(self->min) / log(base), high = log(self->max) / log(base);
    int stride = (int)ceil((high - low) / wanted);
    for (int power = stride * (int)floor(low / stride); power <= high; power += stride) {
        double at = pow(base, power);
        add_tick(self, ticks, at);
        if (!bytes && 3 * (high - low) <= wanted) {
            add_tick(self, ticks, 2 * at);
            add_tick(self, ticks, 5 * at);
        } else if (!bytes && 2 * (high - low) <= wanted) {
            add_tick(self, ticks, 3 * at);
        }
    }
}

GArray *axis_ticks(const axis *self, int wanted)
{
    GArray *ticks = g_array_new(FALSE, FALSE, sizeof(tick));
    wanted = MAX(wanted, 3);
    if (self->log && self->max > 6 * self->min)
        add_power_ticks(self, ticks, wanted);
    else
        add_even_ticks(self, ticks, wanted);
    return ticks;
}

char *axis_title(const axis *self)
{
    return g_strconcat(self->spec.label, self->log ? " (log scale)" : "", NULL);
}
