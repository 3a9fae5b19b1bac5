/* Builds an engine's child program around the user's pool, or around the built-in designs. */
#ifndef HARNESS_VERIFY_BUILD_H
#define HARNESS_VERIFY_BUILD_H

#include "source/source.h"
#include "verify/engine.h"

/* Changed copies of some of the library's files, for a mutant. */
typedef struct library_edit {
    const char *mirror;        /* holds each copy at its original's absolute path */
    const char *const *copied; /* the C files to take from there */
} library_edit;

typedef struct build {
    const engine *engine;
    char *program;                           /* NULL only if `unchecked` */
    char *unchecked;                         /* why this engine cannot check the pool, or NULL */
    char **own_files;                        /* the user's; empty for the built-in designs */
    char **library_files, **library_objects; /* the instrumented ones, in step */
} build;

/* The pool is the files of `source`, or the built-in designs if it has none. `edit` may be NULL.
 * Fails only on what is wrong for every engine, such as a compile error. */
build *build_engine(const engine *chosen, const source_pool *source, const library_edit *edit,
                    GError **error);
void build_free(build *built);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(build, build_free)

/* The flags with which the library's files find their headers. */
char **library_flags(const char *mirror);

/* Whether a file of the library is one that designs share. */
gboolean is_in_shared_core(const char *file);

/* The library's files that the one defining `symbol` uses, directly or not, and that file. */
char **build_files_behind(const build *built, const char *symbol, GError **error);

#endif
