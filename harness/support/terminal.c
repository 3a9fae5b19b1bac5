#include "support/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { NARROWEST = 20, WIDEST = 10000, PIPED_WIDTH = 100 };

size_t terminal_width(int fd)
{
    const char *columns = g_getenv("COLUMNS");
    guint64 width;
    if (columns && g_ascii_string_to_unsigned(columns, 10, NARROWEST, WIDEST, &width, NULL))
        return width;
    struct winsize size;
    if (ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col >= NARROWEST)
        return size.ws_col;
    return PIPED_WIDTH;
}

char *text_printable(const char *text)
{
    char *copy = g_utf8_make_valid(text, -1);
    for (char *at = copy; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    return copy;
}

static size_t character_width(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    return g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += character_width(text);
    return width;
}

size_t text_prefix(const char *text, size_t width)
{
    const char *at = text;
    for (; *at && character_width(at) <= width; at = g_utf8_next_char(at))
        width -= character_width(at);
    return (size_t)(at - text);
}

/* Breaks at a space, else before an option's colon, else anywhere. */
static size_t line_length(const char *text, size_t width)
{
    size_t fits = text_prefix(text, MAX(width, 2));
    if (!text[fits])
        return fits;
    const char *gap = memrchr(text + 1, ' ', fits);
    if (!gap)
        gap = memrchr(text + 1, ':', fits);
    return gap ? (size_t)(gap - text) : fits;
}

char **text_wrap(const char *text, size_t width)
{
    GPtrArray *lines = g_ptr_array_new();
    do {
        size_t length = line_length(text, width);
        g_ptr_array_add(lines, g_strndup(text, length));
        text += length + strspn(text + length, " ");
    } while (*text);
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}

void print_wrapped(unsigned indent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = text_printable(raw);
    size_t width = terminal_width(STDOUT_FILENO);
    g_auto(GStrv) lines = text_wrap(text, width - MIN(indent, width / 2));
    for (char **line = lines; *line; line++)
        g_print("%*s%s\n", (int)indent, "", *line);
}
