#ifndef HARNESS_SUITE_CHARTS_H
#define HARNESS_SUITE_CHARTS_H

#include "suite/group.h"

/* Adds to `charts` what one [chart] section makes of the run. Their file names begin with `name`.
 */
void charts_add(GPtrArray *charts, const results *run, const view *shown, const char *name);

#endif
