/* A chart being laid out from top to bottom, as a gnuplot script and a data file. Places are in
 * pixels from the top left corner. Inks are expressions over the names in style.gp. */
#ifndef HARNESS_REPORT_CANVAS_H
#define HARNESS_REPORT_CANVAS_H

#include "report/axis.h"
#include "report/lettering.h"
#include "report/names.h"

#define CANVAS_WIDTH 540 /* unless the labels need more */
#define CANVAS_MARGIN 14

typedef struct canvas {
    const chart *chart;
    names *looks; /* a series' number here picks its colour and marker */
    GString *script, *data;
    const char *plot; /* the script of the style folder that draws the data */
    double width;
    double y;                        /* where the free space starts */
    double left, right, top, bottom; /* of the plot */
} canvas;

typedef enum alignment { LEFT, CENTRE, RIGHT } alignment;

static inline const chart_point *point_at(const chart *from, guint index)
{
    return &g_array_index(from->points, chart_point, index);
}

/* One line of text, whose middle is at `y`. */
void canvas_text(canvas *self, double x, double y, alignment align, lettering font, const char *ink,
                 const char *text);

/* The ink for a failure: alarming, unless it is nobody's fault. */
const char *failure_ink(const char *failure);

void canvas_marker(canvas *self, double x, double y, const char *series);

/* Lines of text from `top` down. Returns their height. */
double canvas_lines(canvas *self, double x, double top, alignment align, lettering font,
                    const char *ink, char **lines);

/* Wrapped text across the canvas, in the free space. */
void canvas_paragraph(canvas *self, lettering font, const char *ink, const char *text);

/* Sets the width, and writes the title and the subtitle. */
void canvas_begin(canvas *self, double width);

/* Sets the range of gnuplot's axis 'x' or 'y', and its ticks. Crowded ticks on x are thinned. */
void canvas_axis(canvas *self, char name, const axis *range, const GArray *ticks);

/* Makes pixels the unit of an axis, which then has no ticks. */
void canvas_pixel_axis(canvas *self, char name);

/* Sets the x axis, and writes its title under the plot. NULL `ticks` are chosen here. */
void canvas_bottom_axis(canvas *self, const axis *range, const GArray *ticks);

/* A row of the data file. The point's interval is cut to `range`, which may be NULL. */
void canvas_datum(canvas *self, const chart_point *point, const axis *range, double place_1,
                  double place_2);

/* Draws the chart's guides. `y` is NULL where values run across. */
void canvas_guides(canvas *self, const axis *x, const axis *y);

/* Lists `series`, which may be NULL, and the guides, in the free space. */
void canvas_legend(canvas *self, const names *series);

/* Each kind's layout. */
void lay_out_rows(canvas *self);
void lay_out_plane(canvas *self);
void lay_out_heat_map(canvas *self);
void lay_out_timeline(canvas *self);

/* The whole script and data file of a chart whose files are called `name`. */
void canvas_render(const chart *from, names *looks, const char *name, GString *script,
                   GString *data);

#endif
