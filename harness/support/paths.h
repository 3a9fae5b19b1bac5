/* Where the program finds its own files. */
#ifndef HARNESS_SUPPORT_PATHS_H
#define HARNESS_SUPPORT_PATHS_H

/* The path of `relative` in runtime/ beside the executable, or in $POOLBENCH_RUNTIME where that is
 * set. Free it with g_free. */
char *runtime_path(const char *relative);

#endif
