/* The user's pool as it was at a git revision, for --against. */
#ifndef HARNESS_COMPARE_REVISION_H
#define HARNESS_COMPARE_REVISION_H

#include "compare/comparison.h"
#include "source/source.h"

/* An exported tree. Keep it while the pool runs, since it may hold a library. */
typedef struct revision revision;

/* Exports `name` from the repository of the sources. */
revision *revision_export(const char *name, const source_options *source, GError **error);
void revision_free(revision *self); /* removes the tree */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(revision, revision_free)

/* The plug-in of one side: from the exported tree for OLD, and from the working tree for NEW. What
 * OLD has to borrow from the working tree goes into the notes of `whole`. */
char *revision_build(const revision *self, side which, comparison *whole, GError **error);

#endif
