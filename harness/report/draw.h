/* Turns charts into files. */
#ifndef HARNESS_REPORT_DRAW_H
#define HARNESS_REPORT_DRAW_H

#include "report/chart.h"
#include "report/names.h"

#include <stdbool.h>

/* Zero is the default for every field. */
typedef struct draw_options {
    bool png, pdf;     /* beside the SVG */
    const char *style; /* a folder of gnuplot scripts that replace ours of the same name */
} draw_options;

typedef struct drawing {
    GPtrArray *names; /* of each chart's files, without the extension */
    GPtrArray
        *svgs;     /* each chart's SVG as an element for the page, or NULL where it was not drawn */
    char *problem; /* why some were not, or NULL */
} drawing;

void drawing_free(drawing *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(drawing, drawing_free)

/* Writes NAME.dat, NAME.gp and NAME.svg for each chart into `folder`/charts. A pool's number in
 * `looks` picks its colour and marker; charts with no pool share a second numbering. A missing or
 * failing gnuplot is a `problem`, and no error.
 */
drawing *draw_charts(const GPtrArray *charts, names *looks, const char *folder,
                     const draw_options *options, GError **error);

#endif
