#include "support/progress.h"

#include "support/clock.h"
#include "support/terminal.h"

#include <math.h>
#include <stdbool.h>
#include <unistd.h>

#define BAR_WIDTH 20
#define REDRAW_SECONDS 0.1
#define PLAIN_LINE_SECONDS 5.0
#define ERASE_LINE "\r\033[K"

struct progress {
    bool on_terminal, drawn;
    double started_at, shown_at;
};

progress *progress_new(void)
{
    progress *bar = g_new(progress, 1);
    *bar = (progress){
        .on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
        .started_at = clock_seconds(),
        .shown_at = -INFINITY,
    };
    return bar;
}

static void append_time_left(GString *line, double spent, double fraction)
{
    if (fraction <= 0 || spent < 1)
        return;
    double left = ceil(spent * (1 - fraction) / fraction);
    if (left < 120)
        g_string_append_printf(line, ", %.0f s left", left);
    else
        g_string_append_printf(line, ", %.0f min left", left / 60);
}

static void draw(const char *line, double fraction)
{
    g_autofree char *filled = g_strnfill((gsize)(fraction * BAR_WIDTH), '#');
    g_autofree char *whole = g_strdup_printf("[%-*s] %s", BAR_WIDTH, filled, line);
    size_t length = text_prefix(whole, terminal_width(STDERR_FILENO) - 1);
    g_printerr(ERASE_LINE "%.*s", (int)length, whole);
}

void progress_update(progress *bar, double fraction, const char *format, ...)
{
    double now = clock_seconds();
    if (now - bar->shown_at < (bar->on_terminal ? REDRAW_SECONDS : PLAIN_LINE_SECONDS))
        return;
    bar->shown_at = now;
    fraction = fmin(fmax(fraction, 0), 1);

    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%3.0f%%", floor(100 * fraction));
    append_time_left(line, now - bar->started_at, fraction);
    g_string_append(line, "  ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(line, format, arguments);
    va_end(arguments);

    g_autofree char *text = text_printable(line->str);
    if (bar->on_terminal)
        draw(text, fraction);
    else
        g_printerr("%s\n", text);
    bar->drawn = bar->on_terminal;
}

void progress_clear(progress *bar)
{
    if (!bar->drawn)
        return;
    g_printerr(ERASE_LINE);
    bar->drawn = false;
    bar->shown_at = -INFINITY;
}

void progress_free(progress *bar)
{
    progress_clear(bar);
    g_free(bar);
}
