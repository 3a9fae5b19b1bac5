#include "verify/build.h"

#include "source/symbols.h"
#include "support/error.h"
#include "support/paths.h"
#include "verify/visibility.h"

#include <poolbench/backend.h>

#define DEFAULT_FLAGS WORDS("-O1")

/* What goes into the link. */
typedef struct parts {
    const engine *engine;
    const source_pool *source;
    char **instrument;
    GStrvBuilder *objects;
    symbols *pool; /* of the code under test */
} parts;

static void clear_parts(parts *made)
{
    g_strfreev(made->instrument);
    g_strv_builder_unref(made->objects);
    g_clear_pointer(&made->pool, symbols_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parts, clear_parts)

static char *shipped(const char *relative)
{
    g_autofree char *path = g_build_filename("src", relative, NULL);
    return runtime_path(path);
}

/* The C files in a folder of runtime/src and in its subfolders, in a fixed order. */
static void add_files_in(GStrvBuilder *files, const char *folder)
{
    g_autofree char *path = shipped(folder);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    g_autoptr(GList) names = NULL;
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        names = g_list_insert_sorted(names, g_string_chunk_insert(texts, name),
                                     (GCompareFunc)g_strcmp0);
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *inner = g_build_filename(folder, name->data, NULL);
        g_autofree char *file = shipped(inner);
        if (g_str_has_suffix(file, ".c"))
            g_strv_builder_add(files, file);
        else if (g_file_test(file, G_FILE_TEST_IS_DIR))
            add_files_in(files, inner);
    }
}

/* Of those, the ones whose name matches `pattern`, or else the ones whose name does not. */
static char **files_in(const char *const *folders, const char *pattern, gboolean matching)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (; *folders; folders++)
        add_files_in(all, *folders);
    g_auto(GStrv) files = g_strv_builder_end(all);
    for (char **file = files; *file; file++)
        if (g_regex_match_simple(pattern, *file, G_REGEX_RAW, 0) == matching)
            g_strv_builder_add(all, *file);
    return g_strv_builder_end(all);
}

char **library_flags(const char *mirror)
{
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    words_add(flags, WORDS("-std=c11", "-D_GNU_SOURCE", "-pthread", "-w"));
    for (const char *const *root = mirror ? WORDS(mirror, "") : WORDS(""); *root; root++) {
        for (const char *const *name = WORDS("pools", "pools/include", "workloads", ""); *name;
             name++) {
            g_autofree char *folder = shipped(*name);
            g_autofree char *flag = g_strconcat("-I", *root, folder, NULL);
            g_strv_builder_add(flags, flag);
        }
    }
    return g_strv_builder_end(flags);
}

static void add_debug_flags(GStrvBuilder *flags, const compiler *cc)
{
    words_add(flags, WORDS("-g", "-gdwarf-4", "-fno-omit-frame-pointer",
                           "-fno-optimize-sibling-calls", "-U_FORTIFY_SOURCE"));
    if (cc->is_clang)
        g_strv_builder_add(flags, "-gdwarf-aranges");
}

static char **instrument_flags(const engine *chosen, const source_pool *source)
{
    const compiler *cc = source->cc;
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    add_debug_flags(flags, cc);
    words_add(flags, WORDS("-w", "-fno-sanitize=all"));
    words_add(flags, chosen->instrument);
    words_add(flags, cc->is_clang ? chosen->instrument_clang : chosen->instrument_gcc);
    words_add(flags, WORDS(source_has_cxx(source) ? "-fexceptions" : NULL));
    if (chosen->prelude) {
        g_autofree char *prelude = shipped(chosen->prelude);
        words_add(flags, WORDS("-include", prelude));
    }
    return g_strv_builder_end(flags);
}

/* Compiles files of ours, and adds them to the link. `mirror` is NULL unless they are copies. */
static char **add_ours(parts *made, char **files, gboolean instrumented, const char *mirror,
                       GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_auto(GStrv) common = library_flags(mirror);
    g_strv_builder_addv(words, (const char **)common);
    words_add(words, WORDS("-xc", "-c", "-O1"));
    if (instrumented)
        g_strv_builder_addv(words, (const char **)made->instrument);
    else
        add_debug_flags(words, made->source->cc);
    g_auto(GStrv) flags = g_strv_builder_end(words);
    char **objects =
        compiler_compile(made->source->cc, mirror ? COMPILE_USERS : COMPILE_OURS,
                         (const char *const *)files, (const char *const *)flags, error);
    words_add(made->objects, (const char *const *)objects);
    return objects;
}

static gboolean add_matching(parts *made, const char *const *folders, const char *pattern,
                             gboolean matching, gboolean instrumented, GError **error)
{
    g_auto(GStrv) files = files_in(folders, pattern, matching);
    g_auto(GStrv) objects = add_ours(made, files, instrumented, NULL, error);
    return objects != NULL;
}

/* The user's symbols are made local, so that none collides with ours, `main` included. */
static gboolean add_users_pool(parts *made, GError **error)
{
    g_auto(GStrv) objects =
        source_objects(made->source, DEFAULT_FLAGS, (const char *const *)made->instrument, error);
    if (!objects || !(made->pool = symbols_read((const char *const *)objects, error)))
        return FALSE;
    g_autofree char *merged =
        compiler_isolate(made->source->cc, (const char *const *)objects, PB_PLUGIN_SYMBOL, error);
    words_add(made->objects, WORDS(merged));
    return merged != NULL;
}

static gboolean uses_designs(const parts *made)
{
    if (!made->pool)
        return TRUE;
    GHashTable *imported = made->pool->imported;
    return g_hash_table_contains(imported, "pb_pool_create") ||
           g_hash_table_contains(imported, "pb_design_find") ||
           g_hash_table_contains(imported, "pb_design_at");
}

/* Parsing shares nothing between threads, and its hooks would be most of a schedule's steps. */
#define TEXT_HANDLING "/core/(options.*|numbers|names|status|cpus|backend)\\.c$"
#define DESIGNS "/(designs|queues)/|/core/registry\\.c$"

static gboolean add_library(parts *made, build *built, const library_edit *edit, GError **error)
{
    g_auto(GStrv) files = files_in(
        WORDS("pools"), uses_designs(made) ? TEXT_HANDLING : TEXT_HANDLING "|" DESIGNS, FALSE);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new(), copies = g_strv_builder_new();
    for (char **file = files; *file; file++) {
        gboolean is_copied = edit && g_strv_contains(edit->copied, *file);
        g_autofree char *path = g_strconcat(is_copied ? edit->mirror : "", *file, NULL);
        g_strv_builder_add(is_copied ? copies : kept, path);
    }
    built->library_files = g_strv_builder_end(kept);
    g_auto(GStrv) copied = g_strv_builder_end(copies);
    if (!(built->library_objects = add_ours(made, built->library_files, TRUE, NULL, error)))
        return FALSE;
    g_auto(GStrv) changed = add_ours(made, copied, TRUE, edit ? edit->mirror : NULL, error);
    return changed && add_matching(made, WORDS("pools"), TEXT_HANDLING, TRUE, FALSE, error);
}

static gboolean has_fences(const parts *made)
{
    return uses_designs(made) ||
           g_hash_table_contains(made->pool->imported, "__tsan_atomic_thread_fence") ||
           g_hash_table_contains(made->pool->imported, "__tsan_atomic_signal_fence");
}

static gboolean runs_workloads(const parts *made)
{
    return made->engine->workload_folder && !made->pool;
}

static gboolean add_scenarios(parts *made, GError **error)
{
    const char *const *workloads = WORDS("workloads");
    return add_matching(made, WORDS("verify/scenarios"), "/payload\\.c$", TRUE, TRUE, error) &&
           add_matching(made, WORDS("verify/scenarios", "verify/child"), "/payload\\.c$", FALSE,
                        FALSE, error) &&
           add_matching(made, workloads, "/kit/needs\\.c$", TRUE, FALSE, error) &&
           (!runs_workloads(made) ||
            add_matching(made, workloads, "/kit/needs\\.c$", FALSE, TRUE, error));
}

/* libstdc++ is linked statically, so that its calls into libc are wrapped as the pool's are. */
static gboolean add_cxx_support(parts *made, GStrvBuilder *engine_objects, GError **error)
{
    if (!source_has_cxx(made->source))
        return TRUE;
    g_auto(GStrv) files =
        files_in(WORDS(engine_has_sanitizer(made->engine) ? NULL : "verify/cxx"), "", TRUE);
    g_auto(GStrv) objects = add_ours(made, files, TRUE, NULL, error);
    words_add(engine_objects, (const char *const *)objects);
    /* This name draws in __cxa_throw too, in the place of a sanitizer's, which needs the shared
     * one. */
    words_add(made->objects, WORDS("-Wl,-u,__cxa_rethrow", "-l:libstdc++.a"));
    return objects != NULL;
}

/* Returns the symbols of the engine's own code. */
static symbols *add_engine(parts *made, GError **error)
{
    const engine *chosen = made->engine;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    words_add(words, chosen->folders);
    words_add(words, WORDS(has_fences(made) ? chosen->fence_folder : NULL));
    words_add(words, WORDS(runs_workloads(made) ? chosen->workload_folder : NULL));
    g_auto(GStrv) folders = g_strv_builder_end(words);
    g_auto(GStrv) files = files_in((const char *const *)folders, "", TRUE);
    g_auto(GStrv) objects = add_ours(made, files, FALSE, NULL, error);
    if (!objects || !add_cxx_support(made, words, error))
        return NULL;
    g_autofree char *library = chosen->library ? runtime_path(chosen->library) : NULL;
    words_add(made->objects, WORDS(library));
    words_add(words, (const char *const *)objects);
    words_add(words, WORDS(library));
    g_auto(GStrv) all = g_strv_builder_end(words);
    return symbols_read((const char *const *)all, error);
}

static char **link_flags(const parts *made, const symbols *own)
{
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    g_strv_builder_add(flags, "-fno-sanitize=all"); /* whatever the user asked for */
    words_add(flags, made->engine->link);
    /* The relocations say where the pool's blocking calls are. */
    words_add(flags, WORDS("-no-pie", "-pthread", "-rdynamic", "-Wl,--emit-relocs,--wrap=syscall",
                           "-Wl,--as-needed", "-lm", "-ldl", "-latomic"));
    if (runs_workloads(made))
        g_strv_builder_add(flags, "-l:" WORKLOADS_LIBRARY);
    if (!uses_designs(made))
        g_strv_builder_add(flags, "-Wl,--defsym=pb_design_find=0,--defsym=pb_design_at=0");
    g_auto(GStrv) wrappers = symbols_starting(own->defined, "__wrap_");
    for (char **name = wrappers; *name; name++) {
        g_autofree char *flag = g_strconcat("-Wl,--wrap=", *name + strlen("__wrap_"), NULL);
        g_strv_builder_add(flags, flag);
    }
    return g_strv_builder_end(flags);
}

static gboolean link_parts(parts *made, build *built, const symbols *own, GError **error)
{
    g_auto(GStrv) objects = g_strv_builder_end(made->objects);
    g_auto(GStrv) flags = link_flags(made, own);
    g_auto(GStrv) users_flags = made->pool ? source_link_flags(made->source) : NULL;
    g_autoptr(GError) cause = NULL;
    built->program =
        compiler_link(made->source->cc, (const char *const *)objects, (const char *const *)flags,
                      (const char *const *)users_flags, &cause);
    if (built->program)
        return TRUE;
    if (!g_regex_match_simple("cannot find \\S*([at]san|clang_rt)", cause->message, G_REGEX_RAW,
                              0)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    built->unchecked =
        g_strdup_printf("is the compiler's sanitizer library installed? %s", cause->message);
    return TRUE;
}

build *build_engine(const engine *chosen, const source_pool *source, const library_edit *edit,
                    GError **error)
{
    g_autoptr(build) built = g_new0(build, 1);
    built->engine = chosen;
    built->own_files = g_strdupv(source->files);
    g_auto(parts) made = {chosen, source, instrument_flags(chosen, source), g_strv_builder_new()};
    if ((*source->files && !add_users_pool(&made, error)) ||
        !add_library(&made, built, edit, error) || !add_scenarios(&made, error))
        return NULL;
    g_autoptr(symbols) own = add_engine(&made, error);
    if (!own || !link_parts(&made, built, own, error))
        return NULL;
    if (made.pool && chosen->needs_source && !built->unchecked &&
        !find_unseen_synchronisation(chosen, source, made.pool, own, &built->unchecked, error))
        return NULL;
    return g_steal_pointer(&built);
}

void build_free(build *built)
{
    g_free(built->program);
    g_free(built->unchecked);
    g_strfreev(built->own_files);
    g_strfreev(built->library_files);
    g_strfreev(built->library_objects);
    g_free(built);
}

gboolean is_in_shared_core(const char *file) { return strstr(file, "/src/pools/core/") != NULL; }

char **build_files_behind(const build *built, const char *symbol, GError **error)
{
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func((GDestroyNotify)symbols_free);
    for (char **object = built->library_objects; *object; object++) {
        symbols *names = symbols_read(WORDS(*object), error);
        if (!names)
            return NULL;
        g_ptr_array_add(objects, names);
    }
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_autofree gboolean *taken = g_new0(gboolean, objects->len);
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(wanted, (char *)symbol);
    for (guint i = 0; i < objects->len; i++) {
        const symbols *names = objects->pdata[i];
        /* The library's front leads to every design. */
        gboolean is_front = g_str_has_suffix(built->library_files[i], "/core/pool.c");
        if (taken[i] || is_front || !symbols_meet(names->defined, wanted))
            continue;
        taken[i] = TRUE;
        g_strv_builder_add(files, built->library_files[i]);
        GHashTableIter each;
        g_hash_table_iter_init(&each, names->imported);
        for (gpointer name; g_hash_table_iter_next(&each, &name, NULL);)
            g_hash_table_add(wanted, name);
        i = (guint)-1; /* an earlier file may be wanted now */
    }
    return g_strv_builder_end(files);
}
