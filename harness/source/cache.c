#include "source/cache.h"

#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <utime.h>

#define IN_USE_SECONDS (3 * 3600)

typedef struct stored_file {
    char *path;
    goffset size;
    time_t used;
} stored_file;

static char *cache_folder(void)
{
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "poolbench", NULL);
    return g_canonicalize_filename(folder, NULL);
}

GChecksum *cache_key_new(void) { return g_checksum_new(G_CHECKSUM_SHA256); }

void cache_key_add(GChecksum *key, const char *text)
{
    g_checksum_update(key, (const guchar *)text, (gssize)strlen(text) + 1);
}

void cache_key_add_all(GChecksum *key, const char *const *texts)
{
    for (; texts && *texts; texts++)
        cache_key_add(key, *texts);
    cache_key_add(key, "\n");
}

gboolean cache_key_add_file(GChecksum *key, const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    gsize length;
    if (!g_file_get_contents(path, &bytes, &length, error))
        return FALSE;
    g_checksum_update(key, (const guchar *)&length, sizeof length);
    g_checksum_update(key, (const guchar *)bytes, (gssize)length);
    return TRUE;
}

char *cache_entry(const GChecksum *key, const char *suffix)
{
    g_autoptr(GChecksum) closed = g_checksum_copy(key);
    g_autofree char *folder = cache_folder();
    return g_strdup_printf("%s/%.32s%s", folder, g_checksum_get_string(closed), suffix);
}

gboolean cache_holds(const char *entry) { return g_utime(entry, NULL) == 0; }

static gboolean fail_to_write(GError **error)
{
    const char *cause = g_strerror(errno);
    g_autofree char *folder = cache_folder();
    return fail(error, EXIT_UNCHECKED, "cannot write to the cache %s: %s; XDG_CACHE_HOME moves it",
                folder, cause);
}

char *cache_draft(GError **error)
{
    g_autofree char *folder = cache_folder();
    g_autofree char *draft = g_build_filename(folder, "draft-XXXXXX", NULL);
    int file = -1;
    if (g_mkdir_with_parents(folder, 0700) == 0)
        file = g_mkstemp_full(draft, O_RDWR | O_CLOEXEC, 0700);
    if (file < 0) {
        fail_to_write(error);
        return NULL;
    }
    g_close(file, NULL);
    return g_steal_pointer(&draft);
}

gboolean cache_keep(const char *draft, const char *entry, GError **error)
{
    return g_rename(draft, entry) == 0 || fail_to_write(error);
}

void cache_scratch_free(cache_scratch *draft)
{
    g_unlink(draft);
    g_free(draft);
}

static gint newest_first(gconstpointer left, gconstpointer right)
{
    const stored_file *a = left, *b = right;
    return (a->used < b->used) - (a->used > b->used);
}

static GArray *stored_files(void)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(stored_file));
    g_autofree char *folder = cache_folder();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_lstat(path, &status) != 0)
            continue;
        stored_file file = {g_steal_pointer(&path), status.st_size, status.st_mtime};
        g_array_append_val(files, file);
    }
    g_array_sort(files, newest_first);
    return files;
}

void cache_trim(goffset limit)
{
    g_autoptr(GArray) files = stored_files();
    time_t now = time(NULL);
    goffset total = 0;
    for (guint i = 0; i < files->len; i++) {
        stored_file *file = &g_array_index(files, stored_file, i);
        total += file->size;
        if (total > limit && now - file->used > IN_USE_SECONDS)
            g_unlink(file->path);
        g_free(file->path);
    }
}
