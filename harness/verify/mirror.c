#include "verify/mirror.h"

#include "source/cache.h"
#include "source/symbols.h"
#include "support/files.h"
#include "support/paths.h"

#include <ftw.h>
#include <stdio.h>

struct mirror {
    char *root; /* each copy is at its original's absolute path under it */
    gboolean is_design;
    const source_pool *source;
    char **units;      /* the C files */
    char **cflags;     /* with the copies' folders first */
    GHashTable *texts; /* of each original */
    GHashTable *users; /* for each original, the units that include it, ending with NULL */
    char *changed;     /* an original's path, or NULL */
    char *code_digest; /* of its users, before the change */
};

static char *copy_path(const mirror *copy, const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    return g_strconcat(copy->root, whole, NULL);
}

static char **copy_paths(const mirror *copy, char *const *paths)
{
    char **copies = g_new0(char *, g_strv_length((char **)paths) + 1);
    for (size_t i = 0; paths[i]; i++)
        copies[i] = copy_path(copy, paths[i]);
    return copies;
}

static char **mirror_cflags(const mirror *copy, char **cflags)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **flag = cflags; *flag; flag++) {
        const char *kind = g_str_has_prefix(*flag, "-I") ? "-I" : "-iquote";
        const char *rest = g_str_has_prefix(*flag, kind) ? *flag + strlen(kind) : NULL;
        const char *folder = rest && !*rest ? flag[1] : rest;
        g_autofree char *mirrored = folder ? copy_path(copy, folder) : NULL;
        if (mirrored)
            words_add(words, WORDS(kind, mirrored));
    }
    g_strv_builder_addv(words, (const char **)cflags);
    return g_strv_builder_end(words);
}

static gboolean write_copy(const mirror *copy, const char *file, const char *text, GError **error)
{
    return write_file(copy->root, file + 1, text, -1, error);
}

static gboolean add_file(mirror *copy, const char *file, char *unit, GError **error)
{
    GPtrArray *users = g_hash_table_lookup(copy->users, file);
    if (!users) {
        char *text;
        if (!g_file_get_contents(file, &text, NULL, error))
            return FALSE;
        g_hash_table_insert(copy->texts, g_strdup(file), text);
        g_hash_table_insert(copy->users, g_strdup(file), users = g_ptr_array_new());
        g_ptr_array_add(users, NULL);
        if (!write_copy(copy, file, text, error))
            return FALSE;
    }
    if (!g_ptr_array_find(users, unit, NULL))
        g_ptr_array_insert(users, 0, unit);
    return TRUE;
}

/* The preprocessor marks the start of each file that it reads, and a system header with a 3. */
static gboolean add_included(mirror *copy, char *unit, const char *listing, GError **error)
{
    g_autofree char *text = NULL, *ours = runtime_path("src");
    if (!add_file(copy, unit, unit, error) || !g_file_get_contents(listing, &text, NULL, error))
        return FALSE;
    g_autoptr(GRegex) marker =
        g_regex_new("^# 1 \"([^<].*)\" 1$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(marker, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *escaped = g_match_info_fetch(match, 1), *name = g_strcompress(escaped);
        g_autofree char *file = g_canonicalize_filename(name, NULL);
        if ((copy->is_design || !g_str_has_prefix(file, ours)) &&
            !add_file(copy, file, unit, error))
            return FALSE;
    }
    return TRUE;
}

mirror *mirror_new(const target *pool, const source_pool *source, GError **error)
{
    g_autoptr(mirror) copy = g_new0(mirror, 1);
    copy->is_design = pool->origin == POOL_BUILT_IN;
    copy->source = source;
    copy->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    copy->users =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    copy->units = copy->is_design
                      ? build_files_behind(pool->builds->pdata[0], pool->facts->symbol, error)
                      : g_strdupv(source->files);
    if (!copy->units)
        return NULL;
    g_autoptr(GError) cause = NULL;
    if (!(copy->root = g_dir_make_tmp("poolbench-XXXXXX", &cause))) {
        fail(error, EXIT_UNCHECKED, "cannot copy the pool to TMPDIR: %s", cause->message);
        return NULL;
    }
    g_auto(GStrv) cflags = copy->is_design ? library_flags(NULL) : g_strdupv(source->cflags);
    copy->cflags = mirror_cflags(copy, cflags);
    g_auto(GStrv) listings =
        source_compile(&(source_pool){source->cc, copy->units, cflags}, NULL, WORDS("-E"), error);
    for (size_t i = 0; listings && listings[i]; i++)
        if (!add_included(copy, copy->units[i], listings[i], error))
            return NULL;
    return listings ? g_steal_pointer(&copy) : NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void mirror_free(mirror *copy)
{
    if (copy->root)
        nftw(copy->root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_free(copy->root);
    g_strfreev(copy->units);
    g_strfreev(copy->cflags);
    g_hash_table_unref(copy->texts);
    g_hash_table_unref(copy->users);
    g_free(copy->changed);
    g_free(copy->code_digest);
    g_free(copy);
}

char **mirror_files(const mirror *copy) { return symbols_starting(copy->texts, ""); }

const char *mirror_original_text(const mirror *copy, const char *file)
{
    return g_hash_table_lookup(copy->texts, file);
}

static char *const *affected_units(const mirror *copy)
{
    return (char *const *)((const GPtrArray *)g_hash_table_lookup(copy->users, copy->changed))
        ->pdata;
}

static char *digest_code(const mirror *copy, GError **error)
{
    g_auto(GStrv) units = copy_paths(copy, affected_units(copy));
    g_auto(GStrv) listings =
        source_listings(&(source_pool){copy->source->cc, units, copy->cflags}, error);
    g_autoptr(GChecksum) digest = cache_key_new();
    for (char **listing = listings; listing && *listing; listing++)
        if (!cache_key_add_file(digest, *listing, error))
            return NULL;
    return listings ? g_strdup(g_checksum_get_string(digest)) : NULL;
}

gboolean mirror_change(mirror *copy, const char *file, const char *text, GError **error)
{
    if (g_strcmp0(file, copy->changed) != 0) {
        if (copy->changed &&
            !write_copy(copy, copy->changed, mirror_original_text(copy, copy->changed), error))
            return FALSE;
        g_free(copy->changed);
        copy->changed = g_strdup(file);
        g_free(copy->code_digest);
        if (!(copy->code_digest = digest_code(copy, error)))
            return FALSE;
    }
    return write_copy(copy, file, text, error);
}

gboolean mirror_change_has_effect(const mirror *copy)
{
    g_autofree char *digest = digest_code(copy, NULL);
    return digest && !g_str_equal(digest, copy->code_digest);
}

build *mirror_build(const mirror *copy, const engine *chosen, GError **error)
{
    source_pool changed = *copy->source;
    g_auto(GStrv) units = copy->is_design ? g_new0(char *, 1) : copy_paths(copy, copy->units);
    changed.files = units;
    changed.cflags = copy->cflags;
    library_edit edit = {copy->root, (const char *const *)affected_units(copy)};
    return build_engine(chosen, &changed, copy->is_design ? &edit : NULL, error);
}
