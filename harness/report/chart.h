/* A chart, as data. Callers say what to show; sizes, ranges, ticks and colours are chosen here.
 * Every string is copied, and may be a user's: it is shown as written. */
#ifndef HARNESS_REPORT_CHART_H
#define HARNESS_REPORT_CHART_H

#include <glib.h>

/* What each kind reads from a chart_point. Series and rows appear in the order first added. */
typedef enum chart_kind {
    CHART_BARS,     /* a bar a point: series, value, low, high; `row` heads a group of bars */
    CHART_LINES,    /* a line a series: x, value, low, high */
    CHART_SCATTER,  /* a marker a point: series, x, value, low, high */
    CHART_HEAT_MAP, /* a box a point: series down, `row` across, value as a share of the best */
    CHART_RATIOS,   /* a marker a point around 1: `row` names it, series, value, low, high */
    CHART_TIMELINE  /* a span a point from x to value, in lane `row`, coloured by series */
} chart_kind;

/* Values are always in the base unit. Labels get a prefix: 1500 nanoseconds reads "1.5 µs". */
typedef enum chart_unit {
    CHART_NUMBER, /* 1.5k, 20M; the axis label names what is counted */
    CHART_NANOSECONDS,
    CHART_BYTES,
    CHART_SHARE, /* 0.25 reads 25% */
    CHART_FACTOR /* 1.5 reads 1.5× */
} chart_unit;

typedef enum chart_scale {
    CHART_AUTO, /* logarithmic when the values are far apart */
    CHART_LINEAR,
    CHART_LOG /* linear all the same if a value is not positive */
} chart_scale;

typedef struct chart_axis {
    const char *label; /* "tasks a second" */
    chart_unit unit;
    chart_scale scale;
} chart_axis;

typedef struct chart_spec {
    chart_kind kind;
    const char *name; /* of its files; made safe and unique when written */
    const char *title;
    const char *subtitle; /* may be NULL */
    chart_axis x;         /* for lines, scatter and timeline */
    chart_axis value;     /* for all but timeline */
} chart_spec;

typedef struct chart_point {
    const char *series; /* a pool as users write it, or any other name; gives colour and marker */
    const char *row;
    double x, value;
    double low, high; /* the interval of `value`; both 0 where there is none */
    const char *note; /* a word or two beside the value, such as "tie"; for an x of lines, none */
    const char *x_label; /* lines: names this x on the axis in place of its number */
    const char *failure; /* "crashed": shown in place of the value, which is then not read */
} chart_point;

typedef enum chart_guide_kind {
    CHART_AT_VALUE, /* a dashed line where the value is `at` */
    CHART_AT_X,     /* a dashed line where x is `at` */
    CHART_BEYOND_X, /* shades all that lies beyond x = `at`: "oversubscribed" */
    CHART_SLOPE     /* the dashed line value = `at` × x: "ideal" */
} chart_guide_kind;

typedef struct chart_guide {
    chart_guide_kind kind;
    double at;
    const char *label; /* may be NULL */
} chart_guide;

typedef struct chart {
    chart_spec spec;
    GArray *points; /* of chart_point */
    GArray *guides; /* of chart_guide */
    GStringChunk *strings;
} chart;

chart *chart_new(const chart_spec *spec);
void chart_free(chart *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(chart, chart_free)

/* An array of charts that frees them. */
GPtrArray *chart_array_new(void);

/* A value that is not finite becomes the failure "no value". */
void chart_add(chart *self, const chart_point *point);
void chart_add_guide(chart *self, chart_guide_kind kind, double at, const char *label);

#endif
