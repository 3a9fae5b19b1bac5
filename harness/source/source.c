#include "source/source.h"

#include "source/symbols.h"
#include "support/arguments.h"
#include "support/paths.h"

#include <poolbench/backend.h>

#define CXX_SUFFIXES "cc|cpp|cxx|C"

void source_options_add(source_options *options, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"source", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->files,
         "A C or C++ file of your own pool or its adapter; repeatable", "FILE"},
        {"cflags", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->cflags,
         "Flags for compiling those files", "FLAGS"},
        {"ldflags", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->ldflags, "Flags for linking them",
         "FLAGS"},
        {"cc", 0, 0, G_OPTION_ARG_FILENAME, &options->cc,
         "The C compiler, gcc or clang (default: $CC, else cc)", "COMMAND"},
        {NULL}};
    g_option_context_add_main_entries(context, entries, NULL);
}

void source_options_clear(source_options *options)
{
    g_strfreev(options->files);
    g_strfreev(options->cflags);
    g_strfreev(options->ldflags);
    g_free(options->cc);
    *options = (source_options){0};
}

static void format_option(GString *text, const char *name, const char *const *values)
{
    for (; values && *values; values++) {
        g_autofree char *quoted = shell_join(WORDS(*values));
        g_string_append_printf(text, " --%s%c%s", name, **values == '-' ? '=' : ' ', quoted);
    }
}

char *source_options_format(const source_options *options)
{
    GString *text = g_string_new("");
    format_option(text, "source", (const char *const *)options->files);
    format_option(text, "cflags", (const char *const *)options->cflags);
    format_option(text, "ldflags", (const char *const *)options->ldflags);
    format_option(text, "cc", WORDS(options->cc));
    return g_string_free(text, FALSE);
}

static char **split_flags(const char *option, char **texts, GError **error)
{
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    for (; texts && *texts; texts++) {
        g_auto(GStrv) words = NULL;
        g_autoptr(GError) cause = NULL;
        if (!g_shell_parse_argv(*texts, NULL, &words, &cause) &&
            cause->code != G_SHELL_ERROR_EMPTY_STRING) {
            fail(error, EXIT_BAD_INPUT, "%s: %s", option, cause->message);
            return NULL;
        }
        words_add(flags, (const char *const *)words);
    }
    return g_strv_builder_end(flags);
}

static gboolean check_file(const char *name, const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, EXIT_BAD_INPUT, "--source %s: %s", name,
                    g_file_test(path, G_FILE_TEST_EXISTS) ? "not a file" : "no such file");
    if (g_regex_match_simple("\\.(c|h|i|hpp|S|s|" CXX_SUFFIXES ")\\z", path, G_REGEX_RAW, 0))
        return TRUE;
    return fail(error, EXIT_BAD_INPUT,
                "--source %s: expected a name that ends in .c or .cpp; objects and libraries go in "
                "--ldflags",
                name);
}

static char **find_files(char **names, const char *folder, GError **error)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; names && *names; names++) {
        g_autofree char *path = g_canonicalize_filename(*names, folder);
        if (!check_file(*names, path, error))
            return NULL;
        gboolean is_header = g_str_has_suffix(path, ".h") || g_str_has_suffix(path, ".hpp");
        if (!is_header && g_hash_table_add(seen, g_strdup(path)))
            g_strv_builder_add(files, path);
    }
    return g_strv_builder_end(files);
}

source_pool *source_open(const source_options *options, const char *folder, GError **error)
{
    g_autoptr(source_pool) pool = g_new0(source_pool, 1);
    g_autofree char *base = g_canonicalize_filename(folder ? folder : ".", NULL);
    gboolean opened = (pool->files = find_files(options->files, base, error)) &&
                      (pool->cflags = split_flags("--cflags", options->cflags, error)) &&
                      (pool->ldflags = split_flags("--ldflags", options->ldflags, error)) &&
                      (pool->cc = compiler_open(options->cc, base, error));
    return opened ? g_steal_pointer(&pool) : NULL;
}

void source_free(source_pool *pool)
{
    g_clear_pointer(&pool->cc, compiler_free);
    g_strfreev(pool->files);
    g_strfreev(pool->cflags);
    g_strfreev(pool->ldflags);
    g_free(pool);
}

gboolean source_has_cxx(const source_pool *pool)
{
    for (char **file = pool->files; *file; file++)
        if (g_regex_match_simple("\\.(" CXX_SUFFIXES ")\\z", *file, G_REGEX_RAW, 0))
            return TRUE;
    return FALSE;
}

char **source_compile(const source_pool *pool, const char *const *defaults,
                      const char *const *overrides, GError **error)
{
    g_autofree char *headers = runtime_path("src/pools/include");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    words_add(words, defaults);
    words_add(words, (const char *const *)pool->cflags);
    /* The objects' symbols are read, so they must be machine code. */
    words_add(words, WORDS("-pthread", "-fno-lto", "-I", headers));
    words_add(words, overrides);
    if (pool->cc->is_clang)
        g_strv_builder_add(words, "-Qunused-arguments");
    g_auto(GStrv) flags = g_strv_builder_end(words);
    return compiler_compile(pool->cc, COMPILE_USERS, (const char *const *)pool->files,
                            (const char *const *)flags, error);
}

char **source_listings(const source_pool *pool, GError **error)
{
    return source_compile(pool, WORDS("-O1"),
                          WORDS("-w", "-g0", "-fno-sanitize=all", "-fsanitize=thread", "-S"),
                          error);
}

char **source_objects(const source_pool *pool, const char *const *defaults,
                      const char *const *overrides, GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    words_add(words, overrides);
    g_strv_builder_add(words, "-c");
    g_auto(GStrv) flags = g_strv_builder_end(words);
    g_auto(GStrv) objects = source_compile(pool, defaults, (const char *const *)flags, error);
    g_autoptr(symbols) names = objects ? symbols_read((const char *const *)objects, error) : NULL;
    if (!names)
        return NULL;
    if (g_hash_table_contains(names->defined, PB_PLUGIN_SYMBOL))
        return g_steal_pointer(&objects);
    fail(error, EXIT_BAD_INPUT,
         "no source file has PB_BACKEND(...); `poolbench new adapter.c` writes one that does");
    return NULL;
}

/* So that a shared library found through -L is found again when the pool runs. */
static void add_run_paths(GStrvBuilder *words, const source_pool *pool)
{
    for (char **flag = pool->ldflags; *flag; flag++) {
        const char *path = !g_str_has_prefix(*flag, "-L") ? NULL : (*flag)[2] ? *flag + 2 : flag[1];
        if (path) {
            g_autofree char *folder = g_canonicalize_filename(path, pool->cc->folder);
            words_add(words, WORDS("-Xlinker", "-rpath", "-Xlinker", folder));
        }
    }
}

char **source_link_flags(const source_pool *pool)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    /* Of the compiler's flags, these are the ones that imply a library. */
    for (char **flag = pool->cflags; *flag; flag++)
        if (g_regex_match_simple("^(-fopenmp|-l|--coverage)", *flag, G_REGEX_RAW, 0))
            g_strv_builder_add(words, *flag);
    /* These shape the user's own program, and ours must stay dynamic and keep its symbols. */
    for (char **flag = pool->ldflags; *flag; flag++)
        if (!g_strv_contains(WORDS("-s", "-Wl,-s", "-static", "-static-pie", "-shared"), *flag))
            g_strv_builder_add(words, *flag);
    add_run_paths(words, pool);
    return g_strv_builder_end(words);
}

/* A missing function is a link error, except for the library's, which the host program has. */
static char **plugin_link_flags(const source_pool *pool, const char *const *objects, GError **error)
{
    g_autoptr(symbols) names = symbols_read(objects, error);
    if (!names)
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    words_add(words, WORDS("-shared", "-pthread", "-Wl,-Bsymbolic,-z,defs,--as-needed", "-lm",
                           "-latomic", source_has_cxx(pool) ? "-lstdc++" : NULL));
    g_auto(GStrv) ours = symbols_starting(names->imported, "pb_");
    for (char **name = ours; *name; name++) {
        g_autofree char *flag = g_strconcat("-Wl,--ignore-unresolved-symbol=", *name, NULL);
        g_strv_builder_add(words, flag);
    }
    return g_strv_builder_end(words);
}

char *source_build_plugin(const source_options *options, const char *folder, GError **error)
{
    g_autoptr(source_pool) pool = source_open(options, folder, error);
    if (!pool)
        return NULL;
    g_auto(GStrv) objects = source_objects(pool, WORDS("-O2", "-g"),
                                           WORDS("-fPIC", "-fno-semantic-interposition"), error);
    g_auto(GStrv) flags =
        objects ? plugin_link_flags(pool, (const char *const *)objects, error) : NULL;
    if (!flags)
        return NULL;
    g_auto(GStrv) users_flags = source_link_flags(pool);
    return compiler_link(pool->cc, (const char *const *)objects, (const char *const *)flags,
                         (const char *const *)users_flags, error);
}

char *source_compiler_version(const source_options *options, GError **error)
{
    g_autoptr(compiler) cc = compiler_open(options->cc, NULL, error);
    return cc ? g_strdup(cc->version) : NULL;
}
