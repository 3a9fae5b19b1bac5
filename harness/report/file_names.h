/* Names for the files of one folder, made from users' text. */
#ifndef HARNESS_REPORT_FILE_NAMES_H
#define HARNESS_REPORT_FILE_NAMES_H

#include <glib.h>

typedef GHashTable file_names;

file_names *file_names_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(file_names, g_hash_table_unref)

/* A new name of small letters, digits and dashes, which is safe in a path and in a script. */
char *file_names_claim(file_names *self, const char *wanted);

#endif
