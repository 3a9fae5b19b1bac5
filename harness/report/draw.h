/* Turns charts into files. */
#ifndef HARNESS_REPORT_DRAW_H
#define HARNESS_REPORT_DRAW_H

#include "report/chart.h"

/* Writes NAME.dat, NAME.gp and NAME.svg for each chart into `folder`/charts, for a command that
 * wants charts with no page. A missing gnuplot is treated as report_folder treats it. */
gboolean draw_charts(GPtrArray *charts, const char *folder, GError **error);

#endif
