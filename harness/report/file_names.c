#include "report/file_names.h"

#define LONGEST_NAME 80

file_names *file_names_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

char *file_names_claim(file_names *self, const char *wanted)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *at = wanted; *at && name->len < LONGEST_NAME; at++) {
        if (g_ascii_isalnum(*at))
            g_string_append_c(name, g_ascii_tolower(*at));
        else if (name->len > 0 && g_ascii_isalnum(at[1]))
            g_string_append_c(name, '-');
    }
    if (name->len == 0)
        g_string_append(name, "unnamed");
    guint use = GPOINTER_TO_UINT(g_hash_table_lookup(self, name->str)) + 1;
    g_hash_table_insert(self, g_strdup(name->str), GUINT_TO_POINTER(use));
    /* No first use has two dashes in a row. */
    return use == 1 ? g_strdup(name->str) : g_strdup_printf("%s--%u", name->str, use);
}
