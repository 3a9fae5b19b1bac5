/* The user's own pool: its options, and compiling it into a plug-in. */
#ifndef HARNESS_SOURCE_SOURCE_H
#define HARNESS_SOURCE_SOURCE_H

#include "source/compiler.h"

/* Start from all zeros. */
typedef struct source_options {
    char **files;   /* --source, repeatable; NULL if there is none */
    char **cflags;  /* --cflags, repeatable; each is split as a shell would, with no expansion */
    char **ldflags; /* --ldflags, likewise */
    char *cc;       /* --cc; else $CC; else cc, gcc or clang */
} source_options;

/* Adds --source, --cflags, --ldflags and --cc to a command's main options. */
void source_options_add(source_options *options, GOptionContext *context);
void source_options_clear(source_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(source_options, source_options_clear)

/* The options as they would be typed, quoted for a shell, each after a space. */
char *source_options_format(const source_options *options);

/* Compiles the files with -O2 -g and the user's flags, and links them into one plug-in that exports
 * PB_PLUGIN_SYMBOL. Returns its path in the cache, where equal input finds it again at once.
 * Relative paths, in flags too, start at `folder`; NULL is the current one.
 * A missing file, a compile or link error (with the compiler's words) or no PB_BACKEND is
 * EXIT_BAD_INPUT; a missing compiler or a cache that cannot be written is EXIT_UNCHECKED. */
char *source_build_plugin(const source_options *options, const char *folder, GError **error);

/* The first line of the compiler's --version, for the record of a run. */
char *source_compiler_version(const source_options *options, GError **error);

/* ---- The steps of that, for those who build something else. ---- */

/* The options, checked and split. */
typedef struct source_pool {
    compiler *cc;
    char **files; /* absolute, and without headers; may be empty */
    char **cflags, **ldflags;
} source_pool;

source_pool *source_open(const source_options *options, const char *folder, GError **error);
void source_free(source_pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(source_pool, source_free)

gboolean source_has_cxx(const source_pool *pool);

/* Compiles the files with `defaults`, then the user's flags, then `overrides`, which has -c or -S.
 * Returns the outputs. */
char **source_compile(const source_pool *pool, const char *const *defaults,
                      const char *const *overrides, GError **error);

/* The files as instrumented assembly, where each atomic operation is a call that names its order.
 */
char **source_listings(const source_pool *pool, GError **error);

/* source_compile with -c. Fails unless the objects define a descriptor. */
char **source_objects(const source_pool *pool, const char *const *defaults,
                      const char *const *overrides, GError **error);

/* The user's flags for compiler_link. */
char **source_link_flags(const source_pool *pool);

#endif
