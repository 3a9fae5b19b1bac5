/* The findings that follow a pool along x: exponent, crossover, and a threshold's reach. */
#include "analyze/curve.h"
#include "suite/finding.h"

#include <math.h>

/* Points in the order of x, without those that have no value. */
typedef struct curve {
    GArray *xs, *ys;
} curve;

static curve curve_new(void)
{
    return (curve){g_array_new(FALSE, FALSE, sizeof(double)),
                   g_array_new(FALSE, FALSE, sizeof(double))};
}

static void curve_clear(curve *self)
{
    g_array_unref(self->xs);
    g_array_unref(self->ys);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(curve, curve_clear)

static void curve_add(curve *self, double x, double y)
{
    if (isfinite(x) && isfinite(y)) {
        g_array_append_val(self->xs, x);
        g_array_append_val(self->ys, y);
    }
}

static const double *numbers(const GArray *array) { return (const double *)(void *)array->data; }

static curve_axis axis_for(const GArray *values)
{
    for (unsigned i = 0; i < values->len; i++)
        if (numbers(values)[i] <= 0)
            return CURVE_LINEAR;
    return CURVE_LOG;
}

static void fit_exponent(inquiry *self, const line *pool)
{
    const view *asked = self->asked;
    g_auto(curve) points = curve_new();
    for (unsigned i = 0; i < pool->cells->len; i++) {
        const cell *measured = line_cell(pool, i);
        for (unsigned j = 0; j < measured->samples->len; j++) {
            double x = metric_value(asked->x, measured, measured->samples->pdata[j]);
            double y = metric_value(view_metric(asked), measured, measured->samples->pdata[j]);
            if (x > 0 && y > 0 && !(x < asked->from))
                curve_add(&points, x, y);
        }
    }
    estimate exponent =
        curve_fit_power(numbers(points.xs), numbers(points.ys), points.xs->len, STATS_CONFIDENCE)
            .exponent;
    if (isnan(exponent.value)) {
        inquiry_lacks(self, pool);
        return;
    }
    suite_verdict verdict = verdict_of(exponent, asked->min, asked->max);
    /* Two decimals say all there is, and a slope of 0.00312 would suggest more. */
    exponent =
        (estimate){round(exponent.value * 100) / 100 + 0.0, round(exponent.low * 100) / 100 + 0.0,
                   round(exponent.high * 100) / 100 + 0.0};
    inquiry_say(self, verdict, "%s %s", pool->name, estimate_format(CHART_FACTOR, exponent).text);
}

void find_exponent(inquiry *self)
{
    for (unsigned i = 0; i < self->cells->lines->len; i++)
        fit_exponent(self, self->cells->lines->pdata[i]);
}

static const cell *cell_like(const line *pool, const cell *other)
{
    for (unsigned i = 0; i < pool->cells->len; i++)
        if (choice_equal(line_cell(pool, i)->workload, other->workload) &&
            line_cell(pool, i)->workers == other->workers)
            return line_cell(pool, i);
    return NULL;
}

/* They meet where their ratio first comes within the margin of 1, from the side it starts on. */
static void find_meeting(inquiry *self, const line *pool, const line *rival)
{
    const view *asked = self->asked;
    g_auto(curve) ratios = curve_new();
    estimate first = {NAN}, last = {NAN};
    for (unsigned i = 0; i < pool->cells->len; i++) {
        const cell *own = line_cell(pool, i), *other = cell_like(rival, own);
        estimate ratio = other ? ratio_between(view_metric(asked), own, other) : (estimate){NAN};
        if (!(ratio.value > 0 && isfinite(ratio.value)))
            continue;
        curve_add(&ratios, metric_estimate(asked->x, own).value, ratio.value);
        first = isnan(first.value) ? ratio : first;
        last = ratio;
    }
    unsigned count = ratios.xs->len;
    if (count < 2) {
        inquiry_say(self, SUITE_UNTOLD, "%s and %s have too few steps in common", pool->name,
                    rival->name);
        return;
    }
    bool above = first.value > 1;
    double level = pow(1 + fmax(asked->within, 0), above ? 1 : -1);
    double min = above ? NAN : level, max = above ? level : NAN;
    const double *x = numbers(ratios.xs);
    chart_unit unit = asked->x->unit;
    inquiry_say(self, SUITE_MEASURED, "the ratio of %s to %s is %s at %s %s and %s at %s",
                pool->name, rival->name, estimate_format(CHART_FACTOR, first).text, asked->x->label,
                unit_format(unit, x[0]).text, estimate_format(CHART_FACTOR, last).text,
                unit_format(unit, x[count - 1]).text);

    double meeting =
        curve_reaches(x, numbers(ratios.ys), count, level, axis_for(ratios.xs), CURVE_LOG);
    suite_verdict at_end = verdict_of(last, min, max);
    bool starts_apart = verdict_of(first, min, max) == SUITE_FAILS;
    if (above ? first.value <= level : first.value >= level)
        inquiry_say(self, SUITE_UNTOLD, "they are level from the start");
    else if (isnan(meeting))
        inquiry_say(self, at_end, "they do not meet in this sweep");
    else
        inquiry_say(self, starts_apart && at_end == SUITE_HOLDS ? SUITE_HOLDS : SUITE_UNTOLD,
                    "they meet%s%s at about %s", asked->within > 0 ? " to within " : "",
                    asked->within > 0 ? format_percent(asked->within).text : "",
                    unit_format(unit, meeting).text);
}

void find_crossover(inquiry *self)
{
    const GPtrArray *lines = self->cells->lines;
    for (unsigned i = 0; i < lines->len; i++)
        for (unsigned j = 0; j < lines->len; j++) {
            const line *pool = lines->pdata[i], *rival = lines->pdata[j];
            if (pool->is_of && rival->is_against && i != j)
                find_meeting(self, pool, rival);
        }
}

static bool is_within(const view *asked, double y) { return !(y < asked->min || y > asked->max); }

/* Walks in from the end that is sought, to the first point that is within the bound. */
static void reach_along(inquiry *self, const line *pool, const curve *points)
{
    const view *asked = self->asked;
    const double *x = numbers(points->xs), *y = numbers(points->ys);
    int count = (int)points->xs->len, inward = asked->lowest ? 1 : -1;
    int start = asked->lowest ? 0 : count - 1, at = start;
    while (at >= 0 && at < count && !is_within(asked, y[at]))
        at += inward;
    if (at < 0 || at == count) {
        inquiry_say(self, SUITE_MEASURED, "%s nowhere in this sweep", pool->name);
        return;
    }
    GString *clause = g_string_new(pool->name);
    if (at == start) {
        g_string_append_printf(clause, " %s or %s, where the sweep ends",
                               unit_format(asked->x->unit, x[at]).text,
                               asked->lowest ? "less" : "more");
    } else {
        int left = MIN(at, at - inward);
        /* A share is bounded, so it is no power of x. */
        curve_axis y_axis =
            view_metric(asked)->unit == CHART_SHARE ? CURVE_LINEAR : axis_for(points->ys);
        double reach = curve_reaches(x + left, y + left, 2, fmax(asked->min, asked->max),
                                     axis_for(points->xs), y_axis);
        g_string_append_printf(clause, " %s", unit_format(asked->x->unit, reach).text);
    }
    while (at >= 0 && at < count && is_within(asked, y[at]))
        at += inward;
    if (at >= 0 && at < count)
        g_string_append_printf(clause, ", though not at %s",
                               unit_format(asked->x->unit, x[at]).text);
    inquiry_say(self, SUITE_MEASURED, "%s", clause->str);
    g_string_free(clause, TRUE);
}

void find_reach(inquiry *self)
{
    const view *asked = self->asked;
    for (unsigned i = 0; i < self->cells->lines->len; i++) {
        const line *pool = self->cells->lines->pdata[i];
        g_auto(curve) points = curve_new();
        for (unsigned j = 0; j < pool->cells->len; j++)
            curve_add(&points, metric_estimate(asked->x, line_cell(pool, j)).value,
                      metric_estimate(view_metric(asked), line_cell(pool, j)).value);
        if (points.xs->len == 0)
            inquiry_lacks(self, pool);
        else
            reach_along(self, pool, &points);
    }
}
