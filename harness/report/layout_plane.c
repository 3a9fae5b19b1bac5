/* Lines and scatter plots. */
#include "report/canvas.h"

#include "report/quantity.h"

#include <math.h>

#define PLOT_HEIGHT 250
#define TICK_SPACING 40
#define MOST_POINT_TICKS 12
#define MOST_LABELLED_POINTS 200
#define MARKER_RADIUS 6

static bool is_lines(const canvas *self) { return self->chart->spec.kind == CHART_LINES; }

static void fit_axes(const chart *from, axis *x, axis *y)
{
    *x = axis_start(&from->spec.x);
    *y = axis_start(&from->spec.value);
    for (guint i = 0; i < from->points->len; i++) {
        const chart_point *point = point_at(from, i);
        if (!point->failure || from->spec.kind == CHART_LINES)
            axis_add_value(x, point->x);
        if (point->failure)
            continue;
        axis_add_value(y, point->value);
        axis_add_bound(y, point->low);
        axis_add_bound(y, point->high);
    }
    for (guint i = 0; i < from->guides->len; i++) {
        const chart_guide *guide = &g_array_index(from->guides, chart_guide, i);
        if (guide->kind == CHART_SLOPE) /* enough of it to see, without flattening the data */
            axis_add_bound(y, fmin(guide->at * x->most, 1.3 * y->most));
        else if (guide->kind != CHART_BEYOND_X)
            axis_add_bound(guide->kind == CHART_AT_X ? x : y, guide->at);
    }
    axis_fit(x, from->spec.kind == CHART_SCATTER);
    axis_fit(y, true);
}

static int by_x(const void *a, const void *b)
{
    double left = (*(const chart_point *const *)a)->x, right = (*(const chart_point *const *)b)->x;
    return (left > right) - (left < right);
}

static GPtrArray *points_by_x(const chart *from)
{
    GPtrArray *points = g_ptr_array_new();
    for (guint i = 0; i < from->points->len; i++)
        g_ptr_array_add(points, (void *)point_at(from, i));
    g_ptr_array_sort(points, by_x);
    return points;
}

static tick tick_of(const chart_point *point, chart_unit unit)
{
    tick mark = {point->x};
    if (point->x_label) /* a letter takes 4 bytes at most */
        g_utf8_strncpy(mark.label, point->x_label, (sizeof mark.label - 1) / 4);
    else
        g_strlcpy(mark.label, quantity(point->x, unit).text, sizeof mark.label);
    return mark;
}

/* A tick at each x of a sweep, or NULL where there are too many. */
static GArray *ticks_at_points(const GPtrArray *points, chart_unit unit)
{
    g_autoptr(GArray) ticks = g_array_new(FALSE, FALSE, sizeof(tick));
    bool named = false;
    for (guint i = 0; i < points->len; i++) {
        const chart_point *point = points->pdata[i];
        tick mark = tick_of(point, unit);
        named |= point->x_label != NULL;
        if (i == 0 || mark.at != g_array_index(ticks, tick, ticks->len - 1).at)
            g_array_append_val(ticks, mark);
    }
    return named || ticks->len <= MOST_POINT_TICKS ? g_steal_pointer(&ticks) : NULL;
}

static void add_left_axis(canvas *self, const axis *y)
{
    g_autofree char *title = axis_title(y);
    canvas_paragraph(self, SMALL, "muted_ink", title);
    g_autoptr(GArray) ticks = axis_ticks(y, PLOT_HEIGHT / TICK_SPACING + 1);
    double widest = 0;
    for (guint i = 0; i < ticks->len; i++)
        widest = fmax(widest, lettering_width(g_array_index(ticks, tick, i).label, SMALL));
    self->left = round(CANVAS_MARGIN + widest + 8);
    self->right = self->width - CANVAS_MARGIN - 8;
    self->top = self->y + 10;
    self->bottom = self->top + PLOT_HEIGHT;
    canvas_axis(self, 'y', y, ticks);
}

/* Under the chart: "ring: too-slow at 4, 8; crashed at 16". */
static void add_failures(canvas *self, const GPtrArray *failed, bool say_where)
{
    const chart_point *first = failed->pdata[0];
    g_autoptr(GString) text = g_string_new(first->series);
    const char *last = NULL;
    for (guint i = 0; i < failed->len; i++) {
        const chart_point *point = failed->pdata[i];
        if (point->failure != last)
            g_string_append_printf(text, "%s %s", last ? ";" : ":", point->failure);
        if (say_where)
            g_string_append_printf(text, "%s %s", point->failure == last ? "," : " at",
                                   tick_of(point, self->chart->spec.x.unit).label);
        last = point->failure;
    }
    canvas_paragraph(self, SMALL, failure_ink(first->failure), text->str);
}

static void add_series(canvas *self, const GPtrArray *points, const char *series, const axis *y)
{
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    bool has_value = false;
    for (guint i = 0; i < points->len; i++) {
        chart_point *point = points->pdata[i];
        if (!g_str_equal(point->series, series))
            continue;
        canvas_datum(self, point, y, 0, 0);
        has_value |= !point->failure;
        if (point->failure)
            g_ptr_array_add(failed, point);
    }
    if (has_value)
        self->plot = is_lines(self) ? "lines" : "scatter";
    if (failed->len > 0)
        add_failures(self, failed, has_value && is_lines(self));
}

typedef struct box {
    double left, right, top, bottom;
} box;

static guint overlaps(const GArray *taken, box wanted)
{
    guint count = 0;
    for (guint i = 0; i < taken->len; i++) {
        box other = g_array_index(taken, box, i);
        count += wanted.left < other.right && other.left < wanted.right &&
                 wanted.top < other.bottom && other.top < wanted.bottom;
    }
    return count;
}

static bool is_free(const canvas *self, const GArray *taken, box wanted)
{
    return overlaps(taken, wanted) == 0 && wanted.left > self->left &&
           wanted.right < self->width - 2 && wanted.top > self->top - 8 &&
           wanted.bottom < self->bottom;
}

static box marker_box(const canvas *self, const chart_point *point, const axis *x, const axis *y)
{
    double across = self->left + axis_position(x, point->x) * (self->right - self->left);
    double down = self->bottom - axis_position(y, point->value) * PLOT_HEIGHT;
    return (box){across - MARKER_RADIUS, across + MARKER_RADIUS, down - MARKER_RADIUS,
                 down + MARKER_RADIUS};
}

static void label_marker(canvas *self, GArray *taken, box marker, const char *text)
{
    double width = lettering_width(text, SMALL);
    box sides[] = {{marker.right + 3, marker.right + 3 + width, marker.top, marker.bottom},
                   {marker.left - 3 - width, marker.left - 3, marker.top, marker.bottom}};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        if (!is_free(self, taken, sides[i]))
            continue;
        canvas_text(self, i ? sides[i].right : sides[i].left, marker.top + MARKER_RADIUS,
                    i ? RIGHT : LEFT, SMALL, "muted_ink", text);
        g_array_append_val(taken, sides[i]);
        return;
    }
}

/* Names each marker that stands alone, with room beside it. The legend serves for the rest. */
static void label_markers(canvas *self, const axis *x, const axis *y)
{
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(box));
    for (guint i = 0; i < self->chart->points->len; i++) {
        const chart_point *point = point_at(self->chart, i);
        box marker = point->failure ? (box){0} : marker_box(self, point, x, y);
        g_array_append_val(taken, marker);
    }
    for (guint i = 0; i < self->chart->points->len; i++) {
        const chart_point *point = point_at(self->chart, i);
        if (!point->failure && overlaps(taken, g_array_index(taken, box, i)) == 1)
            label_marker(self, taken, g_array_index(taken, box, i),
                         point->note ? point->note : point->series);
    }
}

void lay_out_plane(canvas *self)
{
    axis x, y;
    fit_axes(self->chart, &x, &y);
    canvas_begin(self, CANVAS_WIDTH);
    add_left_axis(self, &y);
    g_autoptr(GPtrArray) points = points_by_x(self->chart);
    g_autoptr(GArray) ticks = is_lines(self) ? ticks_at_points(points, x.spec.unit) : NULL;
    canvas_bottom_axis(self, &x, ticks);
    canvas_guides(self, &x, &y);
    if (!is_lines(self) && points->len <= MOST_LABELLED_POINTS)
        label_markers(self, &x, &y);

    g_autoptr(names) series = names_new();
    for (guint i = 0; i < points->len; i++)
        names_number(series, point_at(self->chart, i)->series);
    canvas_legend(self, series);
    self->y += 6;
    g_autoptr(GString) looks = g_string_new(NULL);
    for (guint i = 0; i < names_count(series); i++) {
        add_series(self, points, names_at(series, i), &y);
        g_string_append_printf(looks, " %u", names_number(self->looks, names_at(series, i)));
    }
    self->y -= 6;
    g_string_append_printf(self->script, "series = \"%s\"\n", looks->str + 1);
}
