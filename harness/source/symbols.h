/* The global symbols of object files. */
#ifndef HARNESS_SOURCE_SYMBOLS_H
#define HARNESS_SOURCE_SYMBOLS_H

#include <glib.h>

/* Two sets of names. */
typedef struct symbols {
    GHashTable *defined;
    GHashTable *imported; /* used by some of the objects, and defined by none */
} symbols;

symbols *symbols_read(const char *const *objects, GError **error);
void symbols_free(symbols *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(symbols, symbols_free)

/* Whether two sets have a name in common. */
gboolean symbols_meet(GHashTable *set, GHashTable *other);

/* The names in one of the sets that start with `prefix`, sorted. */
char **symbols_starting(GHashTable *set, const char *prefix);

#endif
