#include "support/escape.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define WORD_JOINER "\u2060"

/* Valid UTF-8, with a space for each control character that is not in `kept`. */
static char *printable(const char *text, const char *kept)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool unprintable = g_unichar_iscntrl(c) || c == 0xFFFE || c == 0xFFFF;
        g_string_append_unichar(out, unprintable && !strchr(kept, *at) ? ' ' : c);
    }
    return g_string_free(out, FALSE);
}

char *escape_markup(const char *text)
{
    g_autofree char *clean = printable(text, "\n\t");
    return g_markup_escape_text(clean, -1);
}

char *escape_markdown(const char *text)
{
    g_autofree char *clean = printable(text, "");
    GString *out = g_string_new(NULL);
    for (const char *at = clean; *at; at++) {
        if (strchr("\\`*_[]<>|#&~$!@", *at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
    return g_string_free(out, FALSE);
}

char *escape_spreadsheet(const char *text)
{
    return g_strconcat(*text && strchr("=+-@\t\r", *text) ? "'" : "", text, NULL);
}

/* Gnuplot expands backquotes and @macros before it parses a line, and that pass does not know the
 * escapes of strings. Octal escapes hide every such character from it. Some versions read a fourth
 * digit after a leading 0, so a digit that follows an escape is escaped too. */
char *escape_gnuplot(const char *text)
{
    g_autofree char *clean = printable(text, "");
    GString *out = g_string_new("\"");
    bool escaped = false;
    for (const char *at = clean; *at; at++) {
        escaped = strchr("\"'`@\\#", *at) || (escaped && g_ascii_isdigit(*at));
        if (escaped)
            g_string_append_printf(out, "\\%03o", (unsigned)*at);
        else
            g_string_append_c(out, *at);
        /* Its SVG terminal takes "&#x" for a character reference, unless this splits it. */
        if (g_str_has_prefix(at, "&#"))
            g_string_append(out, WORD_JOINER);
    }
    return g_string_free(g_string_append_c(out, '"'), FALSE);
}
