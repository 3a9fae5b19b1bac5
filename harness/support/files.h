/* Output files and folders. */
#ifndef HARNESS_SUPPORT_FILES_H
#define HARNESS_SUPPORT_FILES_H

#include "support/error.h"

#include <jansson.h>

/* Enough for any measurement, and few enough that 0.1 is written as 0.1. */
#define JSON_DIGITS JSON_REAL_PRECISION(15)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Replaces FOLDER/NAME whole or not at all, and creates the folders in `name`. A `length` of -1
 * means a string. Failure, as on a full disk, is EXIT_UNCHECKED. */
gboolean write_file(const char *folder, const char *name, const char *data, gssize length,
                    GError **error);
gboolean write_json(const char *folder, const char *name, const json_t *value, GError **error);

/* Failure is bad input, with the file, the line and the cause. */
json_t *read_json(const char *folder, const char *name, GError **error);

gboolean file_exists(const char *folder, const char *name);

/* JSON values that cannot fail: bytes that are not UTF-8 are replaced, and a NULL string or a
 * number that is not finite gives null. */
json_t *json_text(const char *text);
json_t *json_finite(double value);

/* An object's string by key; "" if there is none. */
const char *text_member(const json_t *object, const char *key);

/* Creates the folder of --out if need be, and checks that it can be written; failure is bad input.
 * With a NULL `requested` it is a new one, results/DATE-TIME-COMMAND. Returns its path. */
char *output_folder(const char *requested, const char *command, GError **error);

/* Keeps other processes from locking `folder` until this one ends. Failure is bad input. */
gboolean lock_folder(const char *folder, GError **error);

#endif
