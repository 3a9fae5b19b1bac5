#include "compare/sides.h"

#include "measure/store.h"

/* An edit to one function moves all that follow it, which alone can change their speed. Starting
 * each on a cache line keeps the untouched ones as they were. The user's own flags come later. */
#define STEADY_LAYOUT "-falign-functions=64"

static char **prepended(const char *first, char **rest)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    words_add(words, WORDS(first));
    words_add(words, (const char *const *)rest);
    return g_strv_builder_end(words);
}

/* `file` may be NULL. */
static source_options side_source(const char *file, const source_options *shared)
{
    return (source_options){prepended(file, shared->files),
                            prepended(STEADY_LAYOUT, shared->cflags), g_strdupv(shared->ldflags),
                            g_strdup(shared->cc)};
}

static char *build_with(const char *file, const source_options *shared, GError **error)
{
    g_auto(source_options) source = side_source(file, shared);
    return source_build_plugin(&source, NULL, error);
}

/* The length of the file's name in "FILE.c" or "FILE.c:options"; 0 for any other operand. */
static size_t file_name_length(const char *operand)
{
    g_autoptr(GRegex) pattern = g_regex_new("^.*?\\.(c|cc|cpp|cxx)(?=:|\\z)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    int end = 0;
    if (!g_file_test(operand, G_FILE_TEST_IS_DIR) && g_regex_match(pattern, operand, 0, &found))
        g_match_info_fetch_pos(found, 0, NULL, &end);
    return (size_t)end;
}

static choice *pool_in_file(const char *operand, const source_options *shared, GError **error)
{
    size_t length = file_name_length(operand);
    g_autofree char *file = g_strndup(operand, length);
    if (!g_file_test(file, G_FILE_TEST_EXISTS)) {
        fail(error, EXIT_BAD_INPUT, "%s: no such file", file);
        return NULL;
    }
    g_autofree char *plugin = build_with(file, shared, error);
    return plugin ? choose_plugin(plugin, operand[length] ? operand + length + 1 : NULL, error)
                  : NULL;
}

static bool looks_like_path(const char *operand)
{
    return operand[strcspn(operand, ":/")] == '/' || g_str_has_suffix(operand, ".json");
}

static gboolean resolve(party *into, const char *operand, const source_options *shared,
                        const char *own, GError **error)
{
    into->label = g_strdup(operand);
    if (file_name_length(operand))
        return (into->pool = pool_in_file(operand, shared, error)) != NULL;
    if (!store_holds_run(operand) && !looks_like_path(operand)) {
        bool is_folder = g_file_test(operand, G_FILE_TEST_IS_DIR);
        into->pool = choose_pool(operand, own, is_folder ? NULL : error);
        if (into->pool || !is_folder)
            return into->pool != NULL;
    }
    return (into->stored = store_load(operand, error)) != NULL;
}

static bool runs_plugin(const party *one, const char *plugin)
{
    return one->pool && g_strcmp0(one->pool->plugin, plugin) == 0;
}

gboolean sides_from_operands(comparison *whole, char *const operands[SIDES],
                             const source_options *source, GError **error)
{
    bool has_file =
        file_name_length(operands[OLD]) || (operands[NEW] && file_name_length(operands[NEW]));
    if (!operands[NEW] && (has_file || !source->files))
        return fail(error, EXIT_BAD_INPUT, "compare needs two sides, OLD and NEW");
    g_autofree char *own = NULL;
    if (source->files && !has_file && !(own = build_with(NULL, source, error)))
        return FALSE;

    party *sides = whole->sides;
    for (side which = 0; which < SIDES; which++)
        if (operands[which] && !resolve(&sides[which], operands[which], source, own, error))
            return FALSE;
    if (!operands[NEW]) {
        if (!(sides[NEW].pool = choose_plugin(own, NULL, error)))
            return FALSE;
        sides[NEW].label = g_strdup(sides[NEW].pool->label);
    }
    if (own && !runs_plugin(&sides[OLD], own) && !runs_plugin(&sides[NEW], own))
        return fail(error, EXIT_BAD_INPUT,
                    "neither side is the pool of --source; name it as a side, or leave NEW out");
    return TRUE;
}

revision *sides_from_revision(comparison *whole, const char *name, const source_options *source,
                              GError **error)
{
    g_auto(source_options) steady = side_source(NULL, source);
    g_autoptr(revision) past = revision_export(name, &steady, error);
    if (!past)
        return NULL;
    /* The new side first: its errors are the ones that the user can mend. */
    for (int which = NEW; which >= OLD; which--) {
        party *into = &whole->sides[which];
        g_autofree char *plugin = revision_build(past, (side)which, whole, error);
        if (!plugin || !(into->pool = choose_plugin(plugin, NULL, error)))
            return NULL;
        into->label = which == OLD ? g_strdup_printf("%s at %s", into->pool->name, name)
                                   : g_strdup_printf("%s in the working tree", into->pool->name);
    }
    return g_steal_pointer(&past);
}
