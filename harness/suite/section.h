/* An INI file as sections of keys, in any letter case, with errors that name the place. */
#ifndef HARNESS_SUITE_SECTION_H
#define HARNESS_SUITE_SECTION_H

#include "support/error.h"

/* [KIND NAME] */
typedef struct section {
    char *kind;               /* in lower case */
    char *name;               /* "" if there is none */
    GPtrArray *keys, *values; /* of text, in file order; the keys are as written */
} section;

/* Of section. A section or a key that appears twice is bad input. */
GPtrArray *sections_parse(const char *text, GError **error);

/* Fails with "[KIND NAME] KEY: CAUSE". `key` may be NULL. */
gboolean section_fail(const section *part, const char *key, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Puts "[KIND NAME] KEY: " before an error that is set already, and returns FALSE. */
gboolean section_blame(const section *part, const char *key, GError **error);

/* Each list is of keys with spaces between them. A key that ends with a dot stands for all that
 * begin so. */
gboolean section_check_keys(const section *part, const char *required, const char *optional,
                            GError **error);

/* NULL if the key is absent. */
const char *section_text(const section *part, const char *key);

/* These leave their result alone if the key is absent. */
gboolean section_list(const section *part, const char *key, char ***items, GError **error);
gboolean section_choice(const section *part, const char *key, const char *const *words,
                        unsigned *index, GError **error);

/* The place of `word` among `words` in any letter case, or -1. */
int word_index(const char *const *words, const char *word);

#endif
