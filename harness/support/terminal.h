/* Text that fits the terminal. */
#ifndef HARNESS_SUPPORT_TERMINAL_H
#define HARNESS_SUPPORT_TERMINAL_H

#include <glib.h>

/* $COLUMNS, else the width of the terminal on `fd`, else 100. */
size_t terminal_width(int fd);

/* A copy that is valid UTF-8, with a space for each control character. */
char *text_printable(const char *text);

/* These take valid UTF-8, and count terminal columns. */
size_t text_width(const char *text);
size_t text_prefix(const char *text, size_t width); /* the bytes that fit */
char **text_wrap(const char *text, size_t width);   /* at least one line */

/* Prints a paragraph on standard output, each line after `indent` spaces. */
void print_wrapped(unsigned indent, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
