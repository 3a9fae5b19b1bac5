#include "suite/section.h"

#include "support/arguments.h"

#include <string.h>

int word_index(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (g_ascii_strcasecmp(words[i], word) == 0)
            return i;
    return -1;
}

gboolean section_blame(const section *part, const char *key, GError **error)
{
    g_prefix_error(error, "[%s%s%s]%s%s: ", part->kind, *part->name ? " " : "", part->name,
                   key ? " " : "", key ? key : "");
    return FALSE;
}

gboolean section_fail(const section *part, const char *key, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fail(error, EXIT_BAD_INPUT, "%s", cause);
    return section_blame(part, key, error);
}

static section *section_new(const char *header)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(header));
    size_t kind_length = strcspn(trimmed, " ");
    section *part = g_new(section, 1);
    *part = (section){.kind = g_ascii_strdown(trimmed, (gssize)kind_length),
                      .name = g_strchug(g_strdup(trimmed + kind_length)),
                      .keys = g_ptr_array_new_with_free_func(g_free),
                      .values = g_ptr_array_new_with_free_func(g_free)};
    return part;
}

static void section_free(void *data)
{
    section *part = data;
    g_free(part->kind);
    g_free(part->name);
    g_ptr_array_unref(part->keys);
    g_ptr_array_unref(part->values);
    g_free(part);
}

/* GKeyFile keeps the last of a repeated key, but lists them all. */
static gboolean read_keys(section *part, GKeyFile *file, const char *header, GError **error)
{
    g_auto(GStrv) keys = g_key_file_get_keys(file, header, NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **key = keys; *key; key++) {
        if (!g_hash_table_add(seen, g_ascii_strdown(*key, -1)))
            return section_fail(part, *key, error, "the key or its section appears twice");
        char *value = g_strstrip(g_key_file_get_value(file, header, *key, NULL));
        g_ptr_array_add(part->keys, g_strdup(*key));
        g_ptr_array_add(part->values, value);
        if (!*value)
            return section_fail(part, *key, error, "there is no value");
    }
    return TRUE;
}

static gboolean load(GKeyFile *file, const char *text, GError **error)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (g_str_has_prefix(text, byte_order_mark))
        text += strlen(byte_order_mark);
    /* GKeyFile knows only LF as the end of a line, and only # as the start of a comment. */
    g_autofree char *lines = g_strdelimit(g_strdup(text), "\r", '\n');
    g_autoptr(GRegex) semicolon = g_regex_new("^[ \\t]*;", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(semicolon, lines, -1, 0, "#", 0, error);
    return plain &&
           g_key_file_load_from_data(file, plain, (gsize)-1, G_KEY_FILE_KEEP_TRANSLATIONS, error);
}

GPtrArray *sections_parse(const char *text, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!load(file, text, error))
        return NULL;
    g_auto(GStrv) headers = g_key_file_get_groups(file, NULL);
    g_autoptr(GPtrArray) sections = g_ptr_array_new_with_free_func(section_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **header = headers; *header; header++) {
        section *part = section_new(*header);
        g_ptr_array_add(sections, part);
        g_autofree char *whole = g_strjoin(" ", part->kind, part->name, NULL);
        if (!g_hash_table_add(seen, g_ascii_strdown(whole, -1))) {
            section_fail(part, NULL, error, "the section appears twice");
            return NULL;
        }
        if (!read_keys(part, file, *header, error))
            return NULL;
    }
    return g_steal_pointer(&sections);
}

const char *section_text(const section *part, const char *key)
{
    for (unsigned i = 0; i < part->keys->len; i++)
        if (g_ascii_strcasecmp(part->keys->pdata[i], key) == 0)
            return part->values->pdata[i];
    return NULL;
}

static gboolean is_known(char **known, const char *key)
{
    for (; *known; known++) {
        size_t length = strlen(*known);
        if (g_ascii_strncasecmp(key, *known, length) == 0 &&
            g_str_has_suffix(*known, ".") == (key[length] != '\0'))
            return TRUE;
    }
    return FALSE;
}

gboolean section_check_keys(const section *part, const char *required, const char *optional,
                            GError **error)
{
    g_autofree char *all = g_strstrip(g_strjoin(" ", required, optional, NULL));
    g_auto(GStrv) known = g_strsplit(all, " ", -1);
    for (unsigned i = 0; i < part->keys->len; i++) {
        if (is_known(known, part->keys->pdata[i]))
            continue;
        fail_unknown(error, "key", part->keys->pdata[i], (const char *const *)known);
        return section_blame(part, NULL, error);
    }
    g_auto(GStrv) needed = g_strsplit(required, " ", -1);
    for (char **key = needed; *key; key++)
        if (!section_text(part, *key))
            return section_fail(part, NULL, error, "the key '%s' is missing", *key);
    return TRUE;
}

gboolean section_list(const section *part, const char *key, char ***items, GError **error)
{
    const char *text = section_text(part, key);
    return !text || (*items = list_split("the list", text, error)) ||
           section_blame(part, key, error);
}

gboolean section_choice(const section *part, const char *key, const char *const *words,
                        unsigned *index, GError **error)
{
    const char *text = section_text(part, key);
    if (!text)
        return TRUE;
    int found = word_index(words, text);
    if (found < 0) {
        fail_unknown(error, "value", text, words);
        return section_blame(part, key, error);
    }
    *index = (unsigned)found;
    return TRUE;
}
