/* Finds and reads suite files: ours by name, and any other by its path. */
#ifndef HARNESS_SUITE_LIBRARY_H
#define HARNESS_SUITE_LIBRARY_H

#include "support/error.h"

/* Of our suites, in order. */
char **library_names(void);

/* One of our names wins over a file of that name, which "./" reaches. */
char *library_find(const char *name_or_file, GError **error);

/* The file's text, which is valid UTF-8. */
char *library_read(const char *path, GError **error);

/* The file's name without its folder and its ending. */
char *library_name_of(const char *path);

#endif
