#include "support/table.h"

#include "support/terminal.h"

#include <stdbool.h>
#include <unistd.h>

enum { GAP = 2, NARROWEST_TEXT = 8 };

typedef struct row {
    char *heading;
    GPtrArray *cells; /* NULL in a heading */
} row;

struct table {
    GArray *flags; /* of each column */
    GArray *rows;  /* the titles first */
    bool has_header;
};

static void clear_row(void *data)
{
    row *line = data;
    g_free(line->heading);
    g_clear_pointer(&line->cells, g_ptr_array_unref);
}

static row *row_at(const table *self, unsigned index) { return &((row *)self->rows->data)[index]; }

static unsigned flags_at(const table *self, unsigned column)
{
    return g_array_index(self->flags, unsigned, column);
}

static void start_row(table *self)
{
    row fresh = {.cells = g_ptr_array_new_with_free_func(g_free)};
    g_array_append_val(self->rows, fresh);
}

table *table_new(void)
{
    table *self = g_new0(table, 1);
    self->flags = g_array_new(FALSE, FALSE, sizeof(unsigned));
    self->rows = g_array_new(FALSE, FALSE, sizeof(row));
    g_array_set_clear_func(self->rows, clear_row);
    start_row(self);
    return self;
}

void table_free(table *self)
{
    g_array_unref(self->flags);
    g_array_unref(self->rows);
    g_free(self);
}

void table_column(table *self, const char *title, unsigned flags)
{
    g_array_append_val(self->flags, flags);
    g_ptr_array_add(row_at(self, 0)->cells, text_printable(title));
    self->has_header |= *title != '\0';
}

void table_cell(table *self, const char *format, ...)
{
    const GPtrArray *last = row_at(self, self->rows->len - 1)->cells;
    if (!last || last->len == self->flags->len)
        start_row(self);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(row_at(self, self->rows->len - 1)->cells, text_printable(text));
}

void table_end_row(table *self)
{
    GPtrArray *last = row_at(self, self->rows->len - 1)->cells;
    while (last && last->len < self->flags->len)
        g_ptr_array_add(last, g_strdup(""));
}

void table_heading(table *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    row heading = {.heading = text_printable(text)};
    g_array_append_val(self->rows, heading);
}

static size_t *natural_widths(const table *self)
{
    size_t *widths = g_new0(size_t, self->flags->len);
    for (unsigned r = 0; r < self->rows->len; r++) {
        const GPtrArray *cells = row_at(self, r)->cells;
        for (unsigned c = 0; cells && c < cells->len; c++)
            widths[c] = MAX(widths[c], text_width(cells->pdata[c]));
    }
    return widths;
}

static bool fits(const table *self, const size_t *widths, size_t room)
{
    size_t total = 0;
    for (unsigned c = 0; c < self->flags->len; c++)
        total += widths[c] ? widths[c] + GAP : 0;
    return total <= room + GAP;
}

static bool narrow_widest_text(const table *self, size_t *widths)
{
    size_t *widest = NULL;
    for (unsigned c = 0; c < self->flags->len; c++)
        if (!(flags_at(self, c) & COLUMN_NUMBER) && widths[c] > (widest ? *widest : NARROWEST_TEXT))
            widest = &widths[c];
    if (widest)
        --*widest;
    return widest != NULL;
}

/* A width of 0 hides a column. */
static size_t *fitted_widths(const table *self, size_t room)
{
    size_t *widths = natural_widths(self);
    for (unsigned c = self->flags->len; c-- > 0 && !fits(self, widths, room);)
        if (flags_at(self, c) & COLUMN_OPTIONAL)
            widths[c] = 0;
    while (!fits(self, widths, room) && narrow_widest_text(self, widths))
        continue;
    return widths;
}

static void append_padded(GString *out, const char *text, size_t width, bool right)
{
    int padding = (int)(width - MIN(width, text_width(text)));
    g_string_append_printf(out, "%*s%s%*s", right ? padding : 0, "", text,
                           GAP + (right ? 0 : padding), "");
}

static void end_line(GString *out)
{
    while (out->len > 0 && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static void append_row(GString *out, const table *self, const GPtrArray *cells,
                       const size_t *widths)
{
    g_autoptr(GPtrArray) wrapped = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    unsigned height = 1;
    for (unsigned c = 0; c < cells->len; c++) {
        g_ptr_array_add(wrapped, text_wrap(widths[c] ? cells->pdata[c] : "", widths[c]));
        height = MAX(height, g_strv_length(wrapped->pdata[c]));
    }
    for (unsigned line = 0; line < height; line++) {
        for (unsigned c = 0; c < cells->len; c++) {
            char **lines = wrapped->pdata[c];
            if (widths[c])
                append_padded(out, line < g_strv_length(lines) ? lines[line] : "", widths[c],
                              flags_at(self, c) & COLUMN_NUMBER);
        }
        end_line(out);
    }
}

static void append_heading(GString *out, const char *heading, size_t width)
{
    g_auto(GStrv) lines = text_wrap(heading, width);
    g_autofree char *text = g_strjoinv("\n", lines);
    g_string_append_printf(out, "%s%s\n", out->len ? "\n" : "", text);
}

char *table_render(const table *self, size_t width)
{
    g_autofree size_t *widths = fitted_widths(self, width);
    GString *out = g_string_new(NULL);
    for (unsigned r = self->has_header ? 0 : 1; r < self->rows->len; r++) {
        const row *line = row_at(self, r);
        if (line->cells)
            append_row(out, self, line->cells, widths);
        else
            append_heading(out, line->heading, width);
    }
    return g_string_free(out, FALSE);
}

void table_print(const table *self)
{
    g_autofree char *text = table_render(self, terminal_width(STDOUT_FILENO));
    g_print("%s", text);
}
