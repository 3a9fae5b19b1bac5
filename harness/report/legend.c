/* Guides, and the legend. A guide is named in the legend, where its label cannot cover any data. */
#include "report/canvas.h"

#include "report/quantity.h"

#include <math.h>

#define SYMBOL_WIDTH 30
#define SLOPE_STEPS 8

static const chart_guide *guide_at(const canvas *self, guint index)
{
    return &g_array_index(self->chart->guides, chart_guide, index);
}

static void add_dashed_line(canvas *self, const char *ends, guint index)
{
    const chart_guide *guide = guide_at(self, index);
    guint dashes = 0; /* guides with one label share a pattern */
    for (guint i = 0; guide_at(self, i)->label != guide->label; i++)
        dashes += guide_at(self, i)->kind != CHART_BEYOND_X;
    g_string_append_printf(
        self->script, "set arrow %s nohead dashtype guide_dashes(%u) linecolor rgb guide_ink(%u)\n",
        ends, dashes, dashes);
}

static void add_shade(canvas *self, const char *corners)
{
    g_string_append_printf(
        self->script,
        "set object rectangle %s behind fillcolor rgb shade fillstyle solid noborder\n", corners);
}

/* On mixed scales a slope is a curve. */
static void add_slope(canvas *self, guint index, const axis *x, const axis *y)
{
    double slope = guide_at(self, index)->at;
    double from = fmax(x->min, y->min / slope), to = fmin(x->max, y->max / slope);
    int steps = x->log == y->log ? 1 : SLOPE_STEPS;
    if (!(slope > 0 && from < to))
        return;
    axis part = {.min = from, .max = to, .log = from > 0};
    for (int i = 0; i < steps; i++) {
        double a = axis_value_at(&part, (double)i / steps);
        double b = axis_value_at(&part, (i + 1.0) / steps);
        g_autofree char *ends = g_strdup_printf("from %s, %s to %s, %s", plain_number(a).text,
                                                plain_number(slope * a).text, plain_number(b).text,
                                                plain_number(slope * b).text);
        add_dashed_line(self, ends, index);
    }
}

static void add_guide(canvas *self, guint index, const axis *x, const axis *y)
{
    const chart_guide *guide = guide_at(self, index);
    if (guide->kind == CHART_SLOPE) {
        if (y)
            add_slope(self, index, x, y);
        return;
    }
    bool level = guide->kind == CHART_AT_VALUE && y;
    const axis *range = level ? y : x;
    short_text at = plain_number(CLAMP(guide->at, range->min, range->max));
    g_autofree char *ends = NULL;
    if (guide->kind == CHART_BEYOND_X) {
        ends = g_strdup_printf("from first %s, graph 0 to graph 1, graph 1", at.text);
        add_shade(self, ends);
    } else if (guide->at >= range->min && guide->at <= range->max) {
        ends = g_strdup_printf(level ? "from graph 0, first %s to graph 1, first %s"
                                     : "from first %s, graph 0 to first %s, graph 1",
                               at.text, at.text);
        add_dashed_line(self, ends, index);
    }
}

void canvas_guides(canvas *self, const axis *x, const axis *y)
{
    for (guint i = 0; i < self->chart->guides->len; i++)
        add_guide(self, i, x, y);
}

typedef struct legend_flow {
    double x, row_height;
} legend_flow;

/* Writes a label in the next free place, and returns the x of its symbol, which is on self->y. */
static double add_entry(canvas *self, legend_flow *flow, const char *label, double symbol_width)
{
    double room = self->width - 2 * CANVAS_MARGIN - symbol_width;
    double width = symbol_width + fmin(lettering_width(label, SMALL), room);
    if (flow->x + width > self->width - CANVAS_MARGIN) {
        self->y += flow->row_height;
        *flow = (legend_flow){CANVAS_MARGIN};
    }
    g_auto(GStrv) lines = lettering_wrap(label, SMALL, room);
    double x = flow->x;
    double height = canvas_lines(self, x + symbol_width, self->y, LEFT, SMALL, "ink", lines);
    *flow = (legend_flow){x + width + 12, fmax(flow->row_height, height + 2)};
    return x;
}

static char *symbol_ends(const canvas *self, double x, double half_height)
{
    double y = self->y + LINE_HEIGHT / 2.0;
    return g_strdup_printf("from screen across(%ld), down(%ld) to screen across(%ld), down(%ld)",
                           lround(x), lround(y - half_height), lround(x + SYMBOL_WIDTH - 6),
                           lround(y + half_height));
}

void canvas_legend(canvas *self, const names *series)
{
    legend_flow flow = {CANVAS_MARGIN};
    self->y += 6;
    for (guint i = 0; series && i < names_count(series); i++) {
        if (!*names_at(series, i))
            continue;
        double x = add_entry(self, &flow, names_at(series, i), SYMBOL_WIDTH / 2.0 + 2);
        canvas_marker(self, x + 6, self->y + LINE_HEIGHT / 2.0, names_at(series, i));
    }
    g_autoptr(names) listed = names_new();
    for (guint i = 0; i < self->chart->guides->len; i++) {
        const chart_guide *guide = guide_at(self, i);
        if (!*guide->label || !names_add(listed, guide->label))
            continue;
        bool shade = guide->kind == CHART_BEYOND_X;
        double x = add_entry(self, &flow, guide->label, SYMBOL_WIDTH);
        g_autofree char *ends = symbol_ends(self, x, shade ? 7 : 0);
        if (shade)
            add_shade(self, ends);
        else
            add_dashed_line(self, ends, i);
    }
    self->y += flow.row_height - 6;
}
