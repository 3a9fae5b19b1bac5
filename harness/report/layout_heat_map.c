/* A heat map: a row a series, with each value written in its box. */
#include "report/canvas.h"

#include "report/quantity.h"

#include <math.h>

#define WIDEST_NAME 210
#define WIDEST_HEADING 96
#define ROW_PADDING 5
#define MARKER_WIDTH 20

static char *box_text(const canvas *self, const chart_point *point)
{
    if (point->failure)
        return g_strdup(point->failure);
    short_text value = quantity(point->value, self->chart->spec.value.unit);
    return g_strconcat(value.text, point->note ? " " : NULL, point->note, NULL);
}

static double widest(const names *texts, lettering font, double limit)
{
    double width = 0;
    for (guint i = 0; i < names_count(texts); i++)
        width = fmax(width, lettering_width(names_at(texts, i), font));
    return fmin(width, limit);
}

static guint most_lines(const names *texts, lettering font, double width)
{
    guint most = 1;
    for (guint i = 0; i < names_count(texts); i++) {
        g_auto(GStrv) lines = lettering_wrap(names_at(texts, i), font, width);
        most = MAX(most, g_strv_length(lines));
    }
    return most;
}

static void add_headings(canvas *self, const names *columns, double width)
{
    self->y += most_lines(columns, SMALL, width - 6) * LINE_HEIGHT;
    for (guint i = 0; i < names_count(columns); i++) {
        g_auto(GStrv) lines = lettering_wrap(names_at(columns, i), SMALL, width - 6);
        canvas_lines(self, self->left + (i + 0.5) * width,
                     self->y - g_strv_length(lines) * LINE_HEIGHT, CENTRE, SMALL, "ink", lines);
    }
    self->top = self->y + 3;
}

/* Returns the top of each row, and the bottom of the last. */
static double *add_names(canvas *self, const names *series, double width)
{
    double *edges = g_new(double, names_count(series) + 1);
    edges[0] = self->top;
    for (guint i = 0; i < names_count(series); i++) {
        g_auto(GStrv) lines = lettering_wrap(names_at(series, i), TEXT, width);
        double height = canvas_lines(self, CANVAS_MARGIN + width, edges[i] + ROW_PADDING, RIGHT,
                                     TEXT, "ink", lines);
        edges[i + 1] = edges[i] + fmax(height, LINE_HEIGHT) + 2 * ROW_PADDING;
        canvas_marker(self, self->left - MARKER_WIDTH / 2.0, (edges[i] + edges[i + 1]) / 2,
                      names_at(series, i));
    }
    self->bottom = edges[names_count(series)];
    return edges;
}

static void add_box(canvas *self, const chart_point *point, double x, const double *edges)
{
    double y = (edges[0] + edges[1]) / 2;
    g_autofree char *text = box_text(self, point);
    g_autofree char *ink = g_strdup_printf("heat_ink(%s / full)", plain_number(point->value).text);
    canvas_text(self, x, y, CENTRE, SMALL, point->failure ? failure_ink(point->failure) : ink,
                text);
    chart_point box = *point;
    box.x = x;
    canvas_datum(self, &box, NULL, edges[0], edges[1]);
}

void lay_out_heat_map(canvas *self)
{
    g_autoptr(names) series = names_new(), columns = names_new();
    double width = 0, full = 0;
    for (guint i = 0; i < self->chart->points->len; i++) {
        const chart_point *point = point_at(self->chart, i);
        g_autofree char *text = box_text(self, point);
        names_number(series, point->series);
        names_number(columns, point->row);
        width = fmax(width, lettering_width(text, SMALL) + 8);
        full = point->failure ? full : fmax(full, point->value);
    }
    double name_width = widest(series, TEXT, WIDEST_NAME);
    self->left = round(CANVAS_MARGIN + name_width + MARKER_WIDTH);
    double spread = (CANVAS_WIDTH - CANVAS_MARGIN - self->left) / names_count(columns);
    width = floor(fmax(fmax(width, spread), widest(columns, SMALL, WIDEST_HEADING) + 7));
    self->right = self->left + width * names_count(columns);
    canvas_begin(self, self->right + CANVAS_MARGIN);
    add_headings(self, columns, width);
    g_autofree double *edges = add_names(self, series, name_width);

    g_string_append_printf(self->script, "box_width = %ld\nfull = real(%s)\n", lround(width),
                           plain_number(full > 0 ? full : 1).text);
    for (guint i = 0; i < self->chart->points->len; i++) {
        const chart_point *point = point_at(self->chart, i);
        add_box(self, point, self->left + (names_number(columns, point->row) + 0.5) * width,
                edges + names_number(series, point->series));
    }
    canvas_pixel_axis(self, 'x');
    canvas_pixel_axis(self, 'y');
    self->y = self->bottom + 6;
    canvas_paragraph(self, SMALL, "muted_ink", self->chart->spec.value.label);
    self->plot = "heat-map";
}
