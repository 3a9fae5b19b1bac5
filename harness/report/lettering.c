#include "report/lettering.h"

#include <glib.h>
#include <string.h>

static double letter_width(gunichar letter, lettering font)
{
    static const double sizes[] = {[TEXT] = 13, [SMALL] = 12, [BOLD] = 14, [TITLE] = 17.3};
    double ems = 0.6;
    if (letter > 0x7f)
        ems = g_unichar_iswide(letter) || letter > 0x2000 ? 1.1 : 0.7;
    else if (strchr(" .,:;'|!ijlI", (int)letter))
        ems = 0.3;
    else if (strchr("()[]/-frt", (int)letter))
        ems = 0.38;
    else if (strchr("mwMW@%", (int)letter))
        ems = 0.95;
    else if (g_ascii_isupper(letter) || strchr("=<>+&#", (int)letter))
        ems = 0.75;
    return ems * sizes[font];
}

double lettering_width(const char *text, lettering font)
{
    double width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += letter_width(g_utf8_get_char(text), font);
    return width;
}

static const char *end_of_line(const char *text, lettering font, double width)
{
    const char *at = text, *last_break = NULL;
    for (double used = 0; *at; at = g_utf8_next_char(at)) {
        used += letter_width(g_utf8_get_char(at), font);
        if (*at == '\n')
            return at + 1;
        if (used > width + 0.01 && at > text && *at != ' ')
            return last_break ? last_break : at;
        if (*at == ' ' || *at == ':')
            last_break = at + 1;
    }
    return at;
}

char **lettering_wrap(const char *text, lettering font, double width)
{
    GPtrArray *lines = g_ptr_array_new();
    while (*text) {
        const char *end = end_of_line(text, font, width);
        g_ptr_array_add(lines, g_strchomp(g_strndup(text, (size_t)(end - text))));
        text = end;
    }
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}
