#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_PARENT "results"

gboolean write_file(const char *folder, const char *name, const char *data, gssize length,
                    GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_mkdir_with_parents(parent, 0777) != 0)
        return fail(error, EXIT_UNCHECKED, "cannot create %s: %s", parent, g_strerror(errno));
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, data, length, &cause) ||
           fail(error, EXIT_UNCHECKED, "cannot write %s: %s", path, cause->message);
}

gboolean write_json(const char *folder, const char *name, const json_t *value, GError **error)
{
    g_autofree char *text = json_dumps(value, JSON_INDENT(1) | JSON_DIGITS);
    if (!text)
        return fail(error, EXIT_UNCHECKED, "cannot write %s: out of memory", name);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    return write_file(folder, name, line, -1, error);
}

json_t *read_json(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    json_error_t problem;
    json_t *value = json_load_file(path, 0, &problem);
    if (!value && problem.line > 0)
        fail(error, EXIT_BAD_INPUT, "%s:%d: %s", path, problem.line, problem.text);
    else if (!value)
        fail(error, EXIT_BAD_INPUT, "%s", problem.text);
    return value;
}

gboolean file_exists(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_finite(double value) { return isfinite(value) ? json_real(value) : json_null(); }

const char *text_member(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static gboolean make_writable(const char *folder, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail(error, EXIT_BAD_INPUT, "cannot create the folder '%s': %s", folder,
                    g_strerror(errno));
    /* access() says yes to root on /proc and its like, so try it. */
    g_autofree char *probe = g_build_filename(folder, ".poolbench-XXXXXX", NULL);
    int fd = g_mkstemp(probe);
    if (fd < 0)
        return fail(error, EXIT_BAD_INPUT, "cannot write in the folder '%s': %s", folder,
                    g_strerror(errno));
    unlink(probe);
    close(fd);
    return TRUE;
}

static char *new_dated_folder(const char *command, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%Y-%m-%d-%H%M%S");
    g_autofree char *stem = g_strdup_printf(DEFAULT_PARENT "/%s-%s", date, command);
    for (unsigned attempt = 1;; attempt++) {
        g_autofree char *path =
            attempt == 1 ? g_strdup(stem) : g_strdup_printf("%s-%u", stem, attempt);
        if (mkdir(path, 0777) == 0)
            return g_steal_pointer(&path);
        if (errno != EEXIST) {
            fail(error, EXIT_BAD_INPUT, "cannot create the folder '%s': %s", path,
                 g_strerror(errno));
            return NULL;
        }
    }
}

char *output_folder(const char *requested, const char *command, GError **error)
{
    if (!make_writable(requested ? requested : DEFAULT_PARENT, error))
        return NULL;
    return requested ? g_strdup(requested) : new_dated_folder(command, error);
}

gboolean lock_folder(const char *folder, GError **error)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return fail(error, EXIT_BAD_INPUT, "cannot open the folder '%s': %s", folder,
                    g_strerror(errno));
    /* Some network file systems have no locks, which is no reason to refuse them. */
    if (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return TRUE;
    close(fd);
    return fail(error, EXIT_BAD_INPUT, "the folder '%s' is in use by another poolbench", folder);
}
