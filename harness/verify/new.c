/* poolbench new */
#include "verify/command.h"

#include "source/compiler.h"
#include "support/arguments.h"
#include "support/files.h"
#include "support/paths.h"

#include <errno.h>

static gboolean write_skeleton(const char *path, GError **error)
{
    if (!g_str_has_suffix(path, ".c"))
        return fail(error, EXIT_BAD_INPUT, "%s: the name must end in .c", path);
    if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return fail(error, EXIT_BAD_INPUT, "%s exists already, and is left as it is", path);
    g_autofree char *skeleton = runtime_path("skeleton.c"), *text = NULL;
    g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *folder = output_folder(parent, "new", error);
    return folder && g_file_get_contents(skeleton, &text, NULL, error) &&
           write_file(folder, name, text, -1, error);
}

exit_status new_command(int argc, char **argv)
{
    g_autoptr(GOptionContext) context = g_option_context_new("FILE.c");
    g_option_context_set_summary(context,
                                 "Write an adapter for your own pool, which works as it is.");
    g_option_context_set_description(context, "Example:\n"
                                              "  poolbench new adapter.c\n"
                                              "  poolbench verify --source adapter.c\n");
    g_autoptr(GError) error = NULL;
    if (!arguments_parse(context, (const GOptionEntry *const[]){NULL}, 1, &argc, &argv, &error) ||
        (argc < 2 && !fail(&error, EXIT_BAD_INPUT, "name the file: poolbench new adapter.c")) ||
        !write_skeleton(argv[1], &error))
        return print_error(error);
    g_autofree char *check =
        shell_join(WORDS(program_invocation_name, "verify", "--source", argv[1]));
    g_print("Wrote %s. Put your pool behind its four functions, and check it with:\n  %s\n",
            argv[1], check);
    return EXIT_OK;
}
