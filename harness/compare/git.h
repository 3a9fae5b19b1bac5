/* Reads a git repository. Its working tree, index and refs are never written. */
#ifndef HARNESS_COMPARE_GIT_H
#define HARNESS_COMPARE_GIT_H

#include <glib.h>

/* The real path of the working tree that holds `folder`. None is bad input. */
char *git_root(const char *folder, GError **error);

/* The hash of a commit. One that is missing is bad input, with the command that fetches it. */
char *git_commit(const char *root, const char *revision, GError **error);

/* Writes every file of the commit into `target`, with those of the submodules that are checked out.
 */
gboolean git_export(const char *root, const char *commit, const char *target, GError **error);

/* The paths under `root` of the working tree's files, whether tracked, untracked or ignored. */
char **git_working_files(const char *root, GError **error);

#endif
