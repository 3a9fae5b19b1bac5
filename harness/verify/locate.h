/* Files, lines and names for the addresses in an engine's child program. */
#ifndef HARNESS_VERIFY_LOCATE_H
#define HARNESS_VERIFY_LOCATE_H

#include <glib.h>

typedef struct locator locator;

/* `own_files` are the user's, or none for the built-in designs. A program that cannot be read, or a
 * NULL one, has no known address. */
locator *locator_new(const char *program, const char *const *own_files);
void locator_free(locator *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(locator, locator_free)

/* "file:line in function" for each frame in the pool's code, inlined ones too, innermost first. */
char **locate_frames(locator *self, const guint64 *return_addresses, size_t count);

/* The same, or else the line of the scenario, for a thread that is outside the pool's code. */
char **locate_thread(locator *self, const guint64 *return_addresses, size_t count);

/* "file:line", or NULL. */
char *locate_call(locator *self, guint64 return_address);

/* The variable or function there, or NULL. */
const char *locate_symbol(locator *self, guint64 address);

/* Replaces each "@0x..." and "&0x...", as protocol.h describes. */
char *locate_in_text(locator *self, const char *text);

/* For each blocking call that `files` were compiled into, maps its "file:line" to its name. */
GHashTable *locate_blocking_calls(locator *self, const char *const *files);

/* A source file's path for people: from the current folder, or from runtime/src. */
char *short_path(const char *path);

#endif
