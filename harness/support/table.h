/* A table on standard output that fits the terminal: it drops optional columns, the last first, and
 * then wraps the widest column of text. */
#ifndef HARNESS_SUPPORT_TABLE_H
#define HARNESS_SUPPORT_TABLE_H

#include <glib.h>

typedef struct table table;

enum {
    COLUMN_TEXT = 0,
    COLUMN_NUMBER = 1 << 0,  /* aligned right, and never wrapped */
    COLUMN_OPTIONAL = 1 << 1 /* dropped when there is no room */
};

table *table_new(void);
void table_free(table *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(table, table_free)

/* Add every column before the first cell. If all titles are empty, there is no header. */
void table_column(table *self, const char *title, unsigned flags);

/* Fills the next cell, row by row. */
void table_cell(table *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Leaves the rest of the row empty. */
void table_end_row(table *self);

/* Between rows: a blank line, then a line of text across the table. */
void table_heading(table *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

char *table_render(const table *self, size_t width);
void table_print(const table *self);

#endif
