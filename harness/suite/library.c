#include "suite/library.h"

#include "suite/definition.h"
#include "support/arguments.h"
#include "support/paths.h"

#include <gio/gio.h>
#include <string.h>

#define ENDING ".ini"

char *library_name_of(const char *path)
{
    char *name = g_filename_display_basename(path);
    if (g_str_has_suffix(name, ENDING) && strlen(name) > strlen(ENDING))
        name[strlen(name) - strlen(ENDING)] = '\0';
    return name;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char **library_names(void)
{
    g_autofree char *folder = runtime_path("suites");
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    GPtrArray *names = g_ptr_array_new();
    for (const char *file; files && (file = g_dir_read_name(files));)
        if (g_str_has_suffix(file, ENDING))
            g_ptr_array_add(names, library_name_of(file));
    g_ptr_array_sort(names, by_text);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}

char *library_find(const char *name_or_file, GError **error)
{
    g_auto(GStrv) names = library_names();
    int ours = word_index((const char *const *)names, name_or_file);
    if (ours >= 0) {
        g_autofree char *relative = g_strconcat("suites/", names[ours], ENDING, NULL);
        return runtime_path(relative);
    }
    if (strpbrk(name_or_file, "/.") || g_file_test(name_or_file, G_FILE_TEST_EXISTS))
        return g_strdup(name_or_file);
    fail_unknown(error, "suite", name_or_file, (const char *const *)names);
    return NULL;
}

static gboolean check_text(const char *path, const char *text, size_t length, GError **error)
{
    if (length > SUITE_MOST_BYTES)
        return fail(error, EXIT_BAD_INPUT, "%s: a suite file has at most %d KiB", path,
                    SUITE_MOST_BYTES >> 10);
    const char *bad;
    if (g_utf8_validate_len(text, length, &bad))
        return TRUE;
    unsigned line = 1;
    for (const char *at = text; at < bad; at++)
        line += *at == '\n';
    return fail(error, EXIT_BAD_INPUT, "%s: line %u is not UTF-8 text; save the file as UTF-8",
                path, line);
}

char *library_read(const char *path, GError **error)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFileInputStream) stream = g_file_read(file, NULL, error);
    g_autofree char *text = g_malloc0(SUITE_MOST_BYTES + 2);
    size_t length;
    if (stream &&
        g_input_stream_read_all(G_INPUT_STREAM(stream), text, SUITE_MOST_BYTES + 1, &length, NULL,
                                error) &&
        check_text(path, text, length, error))
        return g_steal_pointer(&text);
    return NULL;
}
