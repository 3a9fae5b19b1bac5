/* Bars and ratios: a row a point, with its name on the left and its value on the right. */
#include "report/canvas.h"

#include "report/quantity.h"

#include <math.h>

#define ROW_PADDING 5
#define WIDEST_NAME 210
#define NARROWEST_PLOT 220
#define MARKER_WIDTH 18

static bool is_bars(const canvas *self) { return self->chart->spec.kind == CHART_BARS; }

static const char *row_name(const canvas *self, const chart_point *point)
{
    return is_bars(self) ? point->series : point->row;
}

static axis fit_values(const canvas *self)
{
    const chart *from = self->chart;
    axis range = axis_start(&from->spec.value);
    for (guint i = 0; i < from->points->len; i++) {
        const chart_point *point = point_at(from, i);
        if (point->failure)
            continue;
        axis_add_value(&range, point->value);
        axis_add_bound(&range, point->low);
        axis_add_bound(&range, point->high);
    }
    for (guint i = 0; i < from->guides->len; i++)
        axis_add_bound(&range, g_array_index(from->guides, chart_guide, i).at);
    if (!is_bars(self))
        axis_add_bound(&range, 1);
    axis_fit(&range, is_bars(self));
    return range;
}

typedef struct columns {
    double name, value, note, failure;
} columns;

static columns measure_columns(const canvas *self)
{
    columns widths = {0};
    for (guint i = 0; i < self->chart->points->len; i++) {
        const chart_point *point = point_at(self->chart, i);
        widths.name = fmax(widths.name, lettering_width(row_name(self, point), TEXT));
        if (point->failure && !is_bars(self))
            widths.failure = fmax(widths.failure, lettering_width(point->failure, SMALL) + 6);
        if (point->failure)
            continue;
        short_text value = quantity(point->value, self->chart->spec.value.unit);
        widths.value = fmax(widths.value, lettering_width(value.text, TEXT) + 8);
        if (point->note)
            widths.note = fmax(widths.note, lettering_width(point->note, SMALL) + 6);
    }
    widths.name = fmin(widths.name, WIDEST_NAME);
    return widths;
}

static void add_row(canvas *self, const chart_point *point, const axis *range,
                    const columns *widths, double y)
{
    canvas_datum(self, point, range, 0, y);
    if (point->failure) {
        /* Among ratios it would cross the lines around 1. */
        canvas_text(self, (is_bars(self) ? self->left : self->right) + 6, y, LEFT, SMALL,
                    failure_ink(point->failure), point->failure);
        return;
    }
    double x = self->right + widths->value;
    canvas_text(self, x, y, RIGHT, TEXT, "ink", quantity(point->value, range->spec.unit).text);
    if (point->note)
        canvas_text(self, x + 6, y, LEFT, SMALL, "muted_ink", point->note);
    self->plot = is_bars(self) && !range->log ? "bars" : "dots";
}

static void add_rule(canvas *self, double y)
{
    g_string_append_printf(
        self->script, "set arrow from graph 0, first %ld rto graph 1, 0 nohead linestyle 100\n",
        lround(y));
}

/* Writes a name beside `rows` rows that start at self->y, and returns the height of them all. */
static double add_name(canvas *self, const char *name, const columns *widths, guint rows)
{
    g_auto(GStrv) lines = lettering_wrap(name, TEXT, widths->name);
    double text_height = g_strv_length(lines) * LINE_HEIGHT;
    double height = fmax(text_height, rows * LINE_HEIGHT) + ROW_PADDING;
    canvas_lines(self, CANVAS_MARGIN + widths->name, self->y + (height - text_height) / 2, RIGHT,
                 TEXT, "ink", lines);
    return height;
}

static void add_bars(canvas *self, const GPtrArray *group, const axis *range, const columns *widths)
{
    const chart_point *first = group->pdata[0];
    if (*first->row) {
        self->y += 6;
        canvas_paragraph(self, BOLD, "ink", first->row);
        self->y += 2;
    }
    for (guint i = 0; i < group->len; i++) {
        const chart_point *point = group->pdata[i];
        double height = add_name(self, point->series, widths, 1), y = self->y + height / 2;
        if (!range->log) /* where values are markers, it would pass for one */
            canvas_marker(self, self->left - MARKER_WIDTH / 2.0 - 1, y, point->series);
        add_row(self, point, range, widths, y);
        if (range->log && !point->failure)
            add_rule(self, y);
        self->y += height;
    }
}

static void add_ratios(canvas *self, const GPtrArray *group, const axis *range,
                       const columns *widths)
{
    const chart_point *first = group->pdata[0];
    double height = add_name(self, first->row, widths, group->len) + ROW_PADDING / 2.0;
    for (guint i = 0; i < group->len; i++) {
        double offset = (i - (group->len - 1) / 2.0) * LINE_HEIGHT;
        add_row(self, group->pdata[i], range, widths, self->y + height / 2 + offset);
    }
    add_rule(self, self->y);
    self->y += height;
}

/* An array of points for each row. */
static GPtrArray *group_by_row(const chart *from, names *series)
{
    g_autoptr(names) rows = names_new();
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < from->points->len; i++) {
        const chart_point *point = point_at(from, i);
        guint row = names_number(rows, point->row);
        if (row == groups->len)
            g_ptr_array_add(groups, g_ptr_array_new());
        g_ptr_array_add(groups->pdata[row], (void *)point);
        names_number(series, point->series);
    }
    return groups;
}

void lay_out_rows(canvas *self)
{
    axis range = fit_values(self);
    columns widths = measure_columns(self);
    double after = fmax(fmax(widths.value + widths.note, widths.failure), 10) + CANVAS_MARGIN;
    self->left =
        round(CANVAS_MARGIN + widths.name + (is_bars(self) && !range.log ? MARKER_WIDTH + 2 : 10));
    canvas_begin(self, self->left + NARROWEST_PLOT + after);
    self->right = round(self->width - after);
    self->top = self->y;

    g_autoptr(names) series = names_new();
    g_autoptr(GPtrArray) groups = group_by_row(self->chart, series);
    for (guint i = 0; i < groups->len; i++)
        (is_bars(self) ? add_bars : add_ratios)(self, groups->pdata[i], &range, &widths);
    self->bottom = self->y + 3;

    canvas_pixel_axis(self, 'y');
    canvas_bottom_axis(self, &range, NULL);
    if (!is_bars(self))
        g_string_append(self->script,
                        "set arrow from 1, graph 0 to 1, graph 1 nohead linecolor rgb muted_ink\n");
    canvas_guides(self, &range, NULL);
    canvas_legend(self, is_bars(self) ? NULL : series);
}
