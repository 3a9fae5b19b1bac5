#include "compare/revision.h"

#include "compare/git.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

struct revision {
    char *name;
    char *trees[SIDES]; /* the export, and the working tree */
    char *scratch;      /* holds the export */
    source_pool *pool;
    char *cc;
};

/* What the old side may take from the working tree, where the revision lacks it. Each step is tried
 * only if the one before does not build, so that nothing new can hide something old. */
typedef enum loan { LOAN_ADAPTER, LOAN_HEADERS, LOAN_SOURCES, LOAN_LIBRARIES, LOANS } loan;

static char *real_path(const char *path)
{
    char *resolved = realpath(path, NULL);
    return resolved ? resolved : g_canonicalize_filename(path, NULL);
}

/* What follows `root` in a real path: "" or "/...". NULL if it lies outside. */
static const char *below(const char *root, const char *path)
{
    size_t length = strlen(root);
    return g_str_has_prefix(path, root) && (!path[length] || path[length] == '/') ? path + length
                                                                                  : NULL;
}

/* The current repository, unless the sources lie outside it and in another. */
static char *find_root(char **files, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *current = git_root(".", &cause);
    g_autofree char *other = NULL;
    for (char **file = files; *file; file++) {
        g_autofree char *path = real_path(*file);
        g_autofree char *folder = g_path_get_dirname(path);
        if (current && below(current, path))
            return g_steal_pointer(&current);
        other = other ? other : git_root(folder, NULL);
    }
    if (!other && !current)
        g_propagate_error(error, g_steal_pointer(&cause));
    return other ? g_steal_pointer(&other) : g_steal_pointer(&current);
}

static char *make_scratch(GError **error)
{
    g_autoptr(GError) cause = NULL;
    char *folder = g_dir_make_tmp("poolbench-XXXXXX", &cause);
    if (!folder)
        fail(error, EXIT_UNCHECKED, "cannot export the revision: %s; TMPDIR moves it",
             cause->message);
    return folder;
}

revision *revision_export(const char *name, const source_options *source, GError **error)
{
    g_autoptr(revision) self = g_new0(revision, 1);
    self->name = g_strdup(name);
    self->cc = g_strdup(source->cc);
    if (!(self->pool = source_open(source, NULL, error)) ||
        !(self->trees[NEW] = find_root(self->pool->files, error)))
        return NULL;
    g_autofree char *commit = git_commit(self->trees[NEW], name, error);
    if (!commit || !(self->scratch = make_scratch(error)))
        return NULL;
    g_autofree char *scratch = real_path(self->scratch);
    self->trees[OLD] = g_build_filename(scratch, "tree", NULL);
    return git_export(self->trees[NEW], commit, self->trees[OLD], error) ? g_steal_pointer(&self)
                                                                         : NULL;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place)
{
    g_remove(path);
    return 0;
}

void revision_free(revision *self)
{
    if (self->scratch)
        nftw(self->scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_clear_pointer(&self->pool, source_free);
    g_free(self->name);
    g_free(self->trees[OLD]);
    g_free(self->trees[NEW]);
    g_free(self->scratch);
    g_free(self->cc);
    g_free(self);
}

/* The same place in that side's tree. A path outside the repository stays. */
static char *map_path(const revision *self, side which, const char *path)
{
    g_autofree char *real = real_path(path);
    const char *rest = below(self->trees[NEW], real);
    return rest ? g_strconcat(self->trees[which], rest, NULL) : g_strdup(path);
}

static bool exists(const char *path) { return g_file_test(path, G_FILE_TEST_EXISTS); }

#define FOLDER_FLAGS "-I", "-L", "-isystem", "-iquote", "-idirafter"

/* Whether a word with no dash is a path. A folder may be gone from the working tree by now. */
static bool is_path_operand(const char *previous, const char *word)
{
    if (g_strv_contains(WORDS("-D", "-U", "-l", "-u", "-x", "-z", "-soname"), previous))
        return false;
    return exists(word) || g_strv_contains(WORDS(FOLDER_FLAGS), previous);
}

/* The length of a flag that has a path joined to it, or 0. */
static size_t joined_flag_length(const char *word)
{
    for (const char *const *flag = WORDS(FOLDER_FLAGS); *flag; flag++)
        if (g_str_has_prefix(word, *flag) && word[strlen(*flag)])
            return strlen(*flag);
    /* These can also take a name to search for, or $ORIGIN. */
    const char *const *others =
        WORDS("-include", "-imacros", "-rpath=", "-rpath-link=", "--version-script=", "@");
    for (const char *const *flag = others; *flag; flag++)
        if (g_str_has_prefix(word, *flag) && exists(word + strlen(*flag)))
            return strlen(*flag);
    return 0;
}

static char *map_word(const revision *self, side which, const char *previous, const char *word)
{
    size_t flag_length = joined_flag_length(word);
    if (flag_length == 0 && (*word == '-' || !is_path_operand(previous, word)))
        return g_strdup(word);
    g_autofree char *path = map_path(self, which, word + flag_length);
    return g_strdup_printf("%.*s%s", (int)flag_length, word, path);
}

static char **map_words(const revision *self, side which, char **words)
{
    char **mapped = g_new0(char *, g_strv_length(words) + 1);
    for (size_t i = 0; words[i]; i++) {
        if (g_regex_match_simple("^-W[lp],", words[i], G_REGEX_RAW, 0)) {
            g_auto(GStrv) parts = g_strsplit(words[i], ",", -1);
            for (size_t j = g_strv_length(parts) - 1; j > 0; j--) {
                g_autofree char *part = parts[j];
                parts[j] = map_word(self, which, parts[j - 1], part);
            }
            mapped[i] = g_strjoinv(",", parts);
        } else {
            mapped[i] = map_word(self, which, i ? words[i - 1] : "", words[i]);
        }
    }
    return mapped;
}

/* As source_options holds flags: each is quoted, so that it stays one word. */
static char **map_flags(const revision *self, side which, char **words, const char *extra)
{
    g_auto(GStrv) mapped = map_words(self, which, words);
    guint count = g_strv_length(mapped);
    char **quoted = g_new0(char *, count + 2);
    for (guint i = 0; i < count; i++)
        quoted[i] = g_shell_quote(mapped[i]);
    quoted[count] = extra ? g_shell_quote(extra) : NULL;
    return quoted;
}

/* Sources that this side's tree lacks are left out. */
static char *build_side(const revision *self, side which, GError **error)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    for (char **file = self->pool->files; *file; file++) {
        g_autofree char *path = map_path(self, which, *file);
        if (exists(path))
            g_strv_builder_add(files, path);
    }
    /* Otherwise __FILE__ differs in length, and shifts the data of one side only. */
    g_autofree char *same_names = g_strdup_printf("-ffile-prefix-map=%s=.", self->trees[which]);
    g_auto(source_options) options = {
        g_strv_builder_end(files), map_flags(self, which, self->pool->cflags, same_names),
        map_flags(self, which, self->pool->ldflags, NULL), g_strdup(self->cc)};
    return source_build_plugin(&options, NULL, error);
}

static bool is_adapter(const char *path)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) &&
           g_regex_match_simple("PB_BACKEND|pb_plugin_backend", text, G_REGEX_RAW, 0);
}

/* Links a file of the working tree into the export, where its #includes then find the old headers.
 */
static void lend(const revision *self, const char *path, GPtrArray *lent)
{
    g_autofree char *place = map_path(self, OLD, path);
    g_autofree char *folder = g_path_get_dirname(place);
    g_autofree char *real_folder = real_path(folder);
    if (below(self->trees[OLD], real_folder) && exists(path) &&
        g_mkdir_with_parents(folder, 0700) == 0 && symlink(path, place) == 0)
        g_ptr_array_add(lent, g_strdup(below(self->trees[OLD], place) + 1));
}

static void lend_step(const revision *self, loan step, char **working_files, GPtrArray *lent)
{
    if (step == LOAN_ADAPTER || step == LOAN_SOURCES) {
        for (char **file = self->pool->files; *file; file++)
            if (step == LOAN_SOURCES || is_adapter(*file))
                lend(self, *file, lent);
        return;
    }
    const char *pattern =
        step == LOAN_HEADERS ? "\\.(h|hh|hpp|inc|inl|def)\\z" : "\\.(a|o|so(\\.[0-9.]+)?)\\z";
    g_autoptr(GRegex) wanted = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (char **file = working_files; *file; file++) {
        g_autofree char *path = g_build_filename(self->trees[NEW], *file, NULL);
        if (g_regex_match(wanted, *file, 0, NULL))
            lend(self, path, lent);
    }
}

static void note_loans(const revision *self, const GPtrArray *lent, comparison *whole)
{
    enum { NAMED = 8 };
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(lent->len, NAMED); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", (const char *)lent->pdata[i]);
    if (lent->len > NAMED)
        g_string_append_printf(names, " and %u more", lent->len - NAMED);
    if (lent->len)
        comparison_note(whole, "Absent at %s, so both sides have the working tree's: %s.",
                        self->name, names->str);
}

static bool only_adapters(char **files)
{
    for (; *files; files++)
        if (!is_adapter(*files))
            return false;
    return true;
}

/* Whether the pool builds from the borrowed files alone, with nothing of the revision. */
static bool builds_from_loans(const revision *self, const GPtrArray *lent)
{
    g_autofree char *bare_tree = g_strconcat(self->trees[OLD], "-bare", NULL);
    revision bare = *self;
    bare.trees[OLD] = bare_tree;
    g_autoptr(GPtrArray) lent_again = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < lent->len; i++) {
        g_autofree char *path = g_build_filename(self->trees[NEW], lent->pdata[i], NULL);
        lend(&bare, path, lent_again);
    }
    g_autofree char *plugin = build_side(&bare, OLD, NULL);
    return plugin != NULL;
}

/* A gate that ran the same code twice would pass whatever the change. */
static gboolean check_loans(const revision *self, loan step, const GPtrArray *lent, GError **error)
{
    if (step == LOAN_LIBRARIES && only_adapters(self->pool->files))
        return fail(error, EXIT_UNCHECKED,
                    "the pool is in a library that %s does not hold, so both sides would run the "
                    "same code; name its C files with --source",
                    self->name);
    if (builds_from_loans(self, lent))
        return fail(error, EXIT_UNCHECKED,
                    "%s holds none of the pool's files, so both sides would run the same code",
                    self->name);
    return TRUE;
}

static char *build_old(const revision *self, comparison *whole, GError **error)
{
    g_autoptr(GPtrArray) lent = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) working_files = NULL;
    g_autoptr(GError) cause = NULL;
    for (loan step = 0; step < LOANS; step++) {
        if (step == LOAN_HEADERS && !(working_files = git_working_files(self->trees[NEW], error)))
            return NULL;
        guint before = lent->len;
        lend_step(self, step, working_files, lent);
        if (step != LOAN_ADAPTER && lent->len == before)
            continue;
        g_clear_error(&cause);
        g_autofree char *plugin = build_side(self, OLD, &cause);
        if (!plugin)
            continue;
        note_loans(self, lent, whole);
        return check_loans(self, step, lent, error) ? g_steal_pointer(&plugin) : NULL;
    }
    g_propagate_prefixed_error(error, g_steal_pointer(&cause), "at %s, ", self->name);
    return NULL;
}

char *revision_build(const revision *self, side which, comparison *whole, GError **error)
{
    return which == OLD ? build_old(self, whole, error) : build_side(self, NEW, error);
}
