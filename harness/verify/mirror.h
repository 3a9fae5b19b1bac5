/* A scratch copy of a pool's C files and their headers, in which one file at a time is changed. */
#ifndef HARNESS_VERIFY_MIRROR_H
#define HARNESS_VERIFY_MIRROR_H

#include "verify/checker.h"

typedef struct mirror mirror;

/* Of the user's files, or of those that a built-in design uses. */
mirror *mirror_new(const target *pool, const source_pool *source, GError **error);
void mirror_free(mirror *copy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mirror, mirror_free)

/* The originals' paths, sorted. */
char **mirror_files(const mirror *copy);
const char *mirror_original_text(const mirror *copy, const char *file);

/* Gives the copy of `file` this text, and puts back the one changed before. */
gboolean mirror_change(mirror *copy, const char *file, const char *text, GError **error);

/* Whether the change compiles and alters the code, as one in an unused function does not. */
gboolean mirror_change_has_effect(const mirror *copy);

build *mirror_build(const mirror *copy, const engine *chosen, GError **error);

#endif
