/* A timeline. Spans too short to see are pooled into narrow slices, each as tall as the share of it
 * that they fill, so the picture stays true and small however many there are. */
#include "report/canvas.h"

#include <math.h>

#define WIDEST_NAME 170
#define NARROWEST_PLOT 360
#define SLICE_WIDTH 3 /* pixels */
#define HEIGHT_STEPS 10
#define MOST_UNPOOLED 64 /* with so few spans, each is drawn, at least a slice wide */

typedef struct slice {
    double filled;      /* as a share of its width */
    const char *series; /* the majority's, by Boyer and Moore's vote */
    double lead;
} slice;

typedef struct lane {
    double top, bottom;
    const char *note;
    bool failed;
    slice *slices;
} lane;

static void vote(slice *self, const char *series, double share)
{
    self->filled += share;
    self->lead += series == self->series ? share : -share;
    if (self->lead < 0 || !self->series) {
        self->series = series;
        self->lead = -self->lead;
    }
}

static void add_span(canvas *self, const chart_point *span, lane *in, const axis *time,
                     guint slices)
{
    double from = CLAMP(axis_position(time, span->x), 0, 1) * slices;
    double to = CLAMP(axis_position(time, span->value), 0, 1) * slices;
    if (self->chart->points->len <= MOST_UNPOOLED)
        to = fmax(to, from + 1);
    if (to - from > 0.999) {
        chart_point drawn = *span; /* a hairline short, to tell it from the next */
        drawn.value = axis_value_at(time, (to - 0.7 / SLICE_WIDTH) / slices);
        canvas_datum(self, &drawn, NULL, in->top, in->bottom);
        return;
    }
    guint first = MIN((guint)from, slices - 1);
    vote(&in->slices[first], span->series, fmax(fmin(to, first + 1) - from, 0));
    if (to > first + 1)
        vote(&in->slices[first + 1], span->series, to - first - 1);
}

static int slice_height(const slice *self)
{
    return self->series ? (int)CLAMP(round(self->filled * HEIGHT_STEPS), 1, HEIGHT_STEPS) : 0;
}

static void add_slices(canvas *self, const lane *in, const char *row, const axis *time,
                       guint slices)
{
    for (guint from = 0, to = 1; from < slices; from = to++) {
        const slice *first = &in->slices[from];
        while (to < slices && in->slices[to].series == first->series &&
               slice_height(&in->slices[to]) == slice_height(first))
            to++;
        if (!first->series)
            continue;
        chart_point pooled = {first->series,
                              row,
                              axis_value_at(time, (double)from / slices),
                              axis_value_at(time, (double)to / slices),
                              NAN,
                              NAN,
                              "short tasks"};
        double height = (in->bottom - in->top) * slice_height(first) / HEIGHT_STEPS;
        canvas_datum(self, &pooled, NULL, in->bottom - height, in->bottom);
    }
}

static void place_lane(canvas *self, lane *in, const char *name, double name_width, double height)
{
    g_auto(GStrv) lines = lettering_wrap(name, TEXT, name_width);
    double text_height = g_strv_length(lines) * LINE_HEIGHT, room = fmax(height, text_height);
    double y = self->y + room / 2;
    canvas_lines(self, self->left - 8, y - text_height / 2, RIGHT, TEXT, "ink", lines);
    if (in->note)
        canvas_text(self, self->right + 6, y, LEFT, SMALL, in->failed ? "alarm_ink" : "muted_ink",
                    in->note);
    in->top = y - height / 2 + 2;
    in->bottom = y + height / 2 - 2;
    self->y += room;
}

/* Returns a lane for each of `rows`. A lane shows the last note or failure of its spans. */
static GArray *survey(const chart *from, names *rows, names *series, axis *time)
{
    GArray *lanes = g_array_new(FALSE, TRUE, sizeof(lane));
    for (guint i = 0; i < from->points->len; i++) {
        const chart_point *span = point_at(from, i);
        guint row = names_number(rows, span->row);
        g_array_set_size(lanes, names_count(rows));
        lane *in = &g_array_index(lanes, lane, row);
        if (span->failure || span->note)
            *in = (lane){.note = span->failure ? span->failure : span->note, !!span->failure};
        if (span->failure)
            continue;
        names_number(series, span->series);
        axis_add_value(time, span->x);
        axis_add_value(time, span->value);
    }
    time->spec.scale = CHART_LINEAR;
    axis_fit(time, true);
    return lanes;
}

void lay_out_timeline(canvas *self)
{
    g_autoptr(names) rows = names_new(), series = names_new();
    axis time = axis_start(&self->chart->spec.x);
    g_autoptr(GArray) array = survey(self->chart, rows, series, &time);
    lane *lanes = (lane *)(void *)array->data;
    double name_width = 0, after = CANVAS_MARGIN + 6;
    for (guint i = 0; i < array->len; i++) {
        name_width = fmax(name_width, fmin(lettering_width(names_at(rows, i), TEXT), WIDEST_NAME));
        if (lanes[i].note)
            after = fmax(after, lettering_width(lanes[i].note, SMALL) + CANVAS_MARGIN + 4);
    }
    self->left = round(CANVAS_MARGIN + name_width + 8);
    canvas_begin(self, self->left + NARROWEST_PLOT + after);
    self->right = round(self->width - after);
    self->top = self->y;

    guint slices = (guint)((self->right - self->left) / SLICE_WIDTH);
    g_autofree slice *all_slices = g_new0(slice, (size_t)slices * array->len);
    for (guint i = 0; i < array->len; i++) {
        place_lane(self, &lanes[i], names_at(rows, i), name_width, array->len > 10 ? 18 : 34);
        lanes[i].slices = all_slices + (size_t)i * slices;
    }
    self->bottom = self->y + 3;
    for (guint i = 0; i < self->chart->points->len; i++) {
        const chart_point *span = point_at(self->chart, i);
        if (!span->failure)
            add_span(self, span, &lanes[names_number(rows, span->row)], &time, slices);
    }
    for (guint i = 0; i < array->len; i++)
        add_slices(self, &lanes[i], names_at(rows, i), &time, slices);

    self->plot = names_count(series) > 0 ? "timeline" : NULL;
    canvas_pixel_axis(self, 'y');
    canvas_bottom_axis(self, &time, NULL);
    canvas_guides(self, &time, NULL);
    canvas_legend(self, series);
}
