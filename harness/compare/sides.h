/* Turns what the user named into the two sides. */
#ifndef HARNESS_COMPARE_SIDES_H
#define HARNESS_COMPARE_SIDES_H

#include "compare/revision.h"

/* Each operand is a pool, a C file or a results folder. A NULL new one is the pool of --source. */
gboolean sides_from_operands(comparison *whole, char *const operands[SIDES],
                             const source_options *source, GError **error);

/* The pool of --source at a git revision, and now. Keep the result until the sampling is over. */
revision *sides_from_revision(comparison *whole, const char *name, const source_options *source,
                              GError **error);

#endif
