#include "support/paths.h"

#include <glib.h>

char *runtime_path(const char *relative)
{
    const char *chosen = g_getenv("POOLBENCH_RUNTIME");
    if (chosen)
        return g_build_filename(chosen, relative, NULL);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    if (!program)
        g_error("/proc must be mounted");
    g_autofree char *folder = g_path_get_dirname(program);
    return g_build_filename(folder, "runtime", relative, NULL);
}
