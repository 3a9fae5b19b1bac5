/* Shows a finished comparison. */
#ifndef HARNESS_COMPARE_OUTPUT_H
#define HARNESS_COMPARE_OUTPUT_H

#include "compare/comparison.h"

void output_print(const comparison *whole);

/* Writes compare.json, compare.md, and report.html with its chart. */
gboolean output_save(const comparison *whole, const char *folder, GError **error);

#endif
