#include "compare/git.h"

#include "source/compiler.h"
#include "support/arguments.h"

#include <glib/gstdio.h>

static char **git_environment(const char *index)
{
    char **environment = g_get_environ();
    /* Inside a hook these are set, and would win over the folder. */
    environment = g_environ_unsetenv(environment, "GIT_DIR");
    environment = g_environ_unsetenv(environment, "GIT_WORK_TREE");
    return index ? g_environ_setenv(environment, "GIT_INDEX_FILE", index, TRUE)
                 : g_environ_unsetenv(environment, "GIT_INDEX_FILE");
}

/* The lines of git's output. If it fails, its words are the error. */
static char **run_git(const char *folder, const char *index, const char *const *arguments,
                      GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    words_add(words, WORDS("git", "-C", folder, "-c", "core.sparseCheckout=false", "-c",
                           "core.splitIndex=false", "-c", "core.fsmonitor=false"));
    words_add(words, arguments);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_auto(GStrv) environment = git_environment(index);
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    g_autoptr(GError) cause = NULL;
    int ending = 0;
    if (!g_spawn_sync(NULL, argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &ending,
                      &cause))
        fail(error, EXIT_UNCHECKED, "--against needs git: %s", cause->message);
    else if (!g_spawn_check_wait_status(ending, NULL)) /* with an index, it could not write */
        fail(error, index ? EXIT_UNCHECKED : EXIT_BAD_INPUT, "git %s in %s: %s", arguments[0],
             folder, g_strchomp(err));
    else
        return g_strsplit(g_strchomp(out), "\n", -1);
    return NULL;
}

/* Git writes a path that has unusual bytes as a C string. */
static char *unquoted(const char *path)
{
    if (*path != '"')
        return g_strdup(path);
    g_autofree char *inside = g_strndup(path + 1, strlen(path) - 2);
    return g_strcompress(inside);
}

static char *git_line(const char *folder, const char *const *arguments, GError **error)
{
    g_auto(GStrv) lines = run_git(folder, NULL, arguments, error);
    return lines ? g_strdup(lines[0] ? lines[0] : "") : NULL;
}

char *git_root(const char *folder, GError **error)
{
    return git_line(folder, WORDS("rev-parse", "--show-toplevel"), error);
}

/* "main" of "origin/main"; NULL if the name is not of that remote. */
static const char *below_remote(const char *remote, const char *name)
{
    size_t length = strlen(remote);
    return g_str_has_prefix(name, remote) && name[length] == '/' ? name + length + 1 : NULL;
}

/* "origin/main" needs that branch, a hash needs that commit, and "HEAD~3" needs more history. */
static char *fetch_command(const char *root, const char *revision)
{
    g_autofree char *shallow = git_line(root, WORDS("rev-parse", "--is-shallow-repository"), NULL);
    g_auto(GStrv) remotes = run_git(root, NULL, WORDS("remote"), NULL);
    g_autofree char *name = g_strndup(revision, strcspn(revision, "~^"));
    g_autofree char *known =
        git_line(root, WORDS("rev-parse", "--verify", "--end-of-options", name), NULL);
    gboolean is_hash = g_regex_match_simple("^[0-9a-f]{7,}\\z", name, G_REGEX_RAW, 0);
    const char *depth = g_strcmp0(shallow, "true") == 0 ? "--unshallow" : "--tags";
    const char *remote = "origin";
    for (char **each = remotes; each && *each; each++)
        if (below_remote(*each, name))
            remote = *each;

    if (is_hash || known)
        return shell_join(
            WORDS("git", "fetch", depth, remote, is_hash && strlen(name) >= 40 ? name : NULL));
    const char *branch = below_remote(remote, name);
    g_autofree char *refspec = branch ? g_strdup_printf("%s:refs/remotes/%s", branch, name)
                                      : g_strdup_printf("%s:%s", name, name);
    g_autofree char *as_branch = shell_join(WORDS("git", "fetch", depth, remote, refspec));
    g_autofree char *as_tag = shell_join(WORDS("git", "fetch", remote, "tag", name));
    return g_strconcat(as_branch, branch ? NULL : "\nor, if it is a tag:\n  ", as_tag, NULL);
}

char *git_commit(const char *root, const char *revision, GError **error)
{
    /* In two steps, since a revision such as ":/text" takes no suffix. */
    g_autofree char *object =
        git_line(root, WORDS("rev-parse", "--verify", "--end-of-options", revision), NULL);
    g_autofree char *peeled = g_strconcat(object, "^{commit}", NULL);
    char *commit = object ? git_line(root, WORDS("rev-parse", "--verify", peeled), NULL) : NULL;
    if (!commit) {
        g_autofree char *command = fetch_command(root, revision);
        fail(error, EXIT_BAD_INPUT,
             "the revision '%s' is not in %s. If the name is right, fetch it there:\n  %s",
             revision, root, command);
    }
    return commit;
}

/* An entry is "MODE TYPE HASH<tab>PATH". */
static gboolean export_if_submodule(const char *root, char *entry, const char *target,
                                    GError **error)
{
    static const char prefix[] = "160000 commit ";
    char *tab = strchr(entry, '\t');
    if (!g_str_has_prefix(entry, prefix) || !tab)
        return TRUE;
    *tab = '\0';
    g_autofree char *path = unquoted(tab + 1);
    g_autofree char *inner_root = g_build_filename(root, path, NULL);
    g_autofree char *inner_target = g_build_filename(target, path, NULL);
    g_autofree char *marker = g_build_filename(inner_root, ".git", NULL);
    if (!g_file_test(marker, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autofree char *commit = git_commit(inner_root, entry + strlen(prefix), error);
    return commit && git_export(inner_root, commit, inner_target, error);
}

/* Through an index of our own: `git archive` would leave out what is marked export-ignore. */
gboolean git_export(const char *root, const char *commit, const char *target, GError **error)
{
    g_autofree char *index = g_strconcat(target, ".poolbench-index", NULL);
    g_autofree char *prefix = g_strconcat("--prefix=", target, "/", NULL);
    g_auto(GStrv) read = run_git(root, index, WORDS("read-tree", commit), error);
    g_auto(GStrv) written =
        read ? run_git(root, index, WORDS("checkout-index", "--all", prefix), error) : NULL;
    g_unlink(index);
    g_auto(GStrv) entries =
        written ? run_git(root, NULL, WORDS("ls-tree", "-r", commit), error) : NULL;
    for (char **entry = entries; entry && *entry; entry++)
        if (!export_if_submodule(root, *entry, target, error))
            return FALSE;
    return entries != NULL;
}

char **git_working_files(const char *root, GError **error)
{
    char **paths = run_git(root, NULL, WORDS("ls-files", "--cached", "--others"), error);
    for (char **path = paths; path && *path; path++) {
        g_autofree char *written = *path;
        *path = unquoted(written);
    }
    return paths;
}
