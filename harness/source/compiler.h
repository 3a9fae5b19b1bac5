/* Runs the C compiler, on every usable CPU and through the cache. */
#ifndef HARNESS_SOURCE_COMPILER_H
#define HARNESS_SOURCE_COMPILER_H

#include <glib.h>

/* g_strv_builder_addv for a constant list, which may be NULL. */
void words_add(GStrvBuilder *words, const char *const *more);
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct compiler {
    char **command;
    char *folder;  /* where it runs */
    char *version; /* the first line of --version */
    gboolean is_clang;
    char *runtime_digest; /* of all of runtime/src */
} compiler;

/* `command` may have arguments, as "ccache gcc" has. NULL is $CC, or else cc, gcc or clang.
 * A NULL `folder` is the current one. */
compiler *compiler_open(const char *command, const char *folder, GError **error);
void compiler_free(compiler *cc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(compiler, compiler_free)

typedef enum compile_input {
    COMPILE_USERS, /* may include anything; a failure is EXIT_BAD_INPUT */
    COMPILE_OURS   /* in runtime/src, and includes only that and system headers; EXIT_UNCHECKED */
} compile_input;

/* Compiles each file with the same flags, which include -c or -S. Returns the paths of the outputs,
 * in the same order. */
char **compiler_compile(const compiler *cc, compile_input input, const char *const *files,
                        const char *const *flags, GError **error);

/* Links objects from the cache, and returns the output's path. With `users_flags`, which may name
 * libraries that have changed, it links every time. A failure is EXIT_BAD_INPUT. */
char *compiler_link(const compiler *cc, const char *const *objects, const char *const *flags,
                    const char *const *users_flags, GError **error);

/* Merges objects from the cache into one whose only global symbol is `symbol`. */
char *compiler_isolate(const compiler *cc, const char *const *objects, const char *symbol,
                       GError **error);

#endif
