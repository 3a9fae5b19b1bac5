/* Built files, kept under the user's cache folder and named by a digest of what they came from.
 * Entries appear whole or not at all, so any number of processes may share the cache. */
#ifndef HARNESS_SOURCE_CACHE_H
#define HARNESS_SOURCE_CACHE_H

#include <glib.h>

/* A key is a GChecksum that these add to. */
GChecksum *cache_key_new(void);
void cache_key_add(GChecksum *key, const char *text);
void cache_key_add_all(GChecksum *key, const char *const *texts);
gboolean cache_key_add_file(GChecksum *key, const char *path, GError **error);

/* Where the entry for this key is, or would be. */
char *cache_entry(const GChecksum *key, const char *suffix);

/* Whether the entry is there. If so, it now counts as recently used. */
gboolean cache_holds(const char *entry);

/* A new empty file in the cache, to build in or as scratch. The caller keeps or removes it. */
char *cache_draft(GError **error);
gboolean cache_keep(const char *draft, const char *entry, GError **error);

/* For g_autoptr: the path of a draft, which is removed at the end of the scope unless kept. */
typedef char cache_scratch;
void cache_scratch_free(cache_scratch *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cache_scratch, cache_scratch_free)

/* Removes the least recently used entries while the cache is over `limit` bytes. Those used in the
 * last hours stay, since another process may be about to run them. */
void cache_trim(goffset limit);
#define CACHE_LIMIT ((goffset)512 << 20)

#endif
