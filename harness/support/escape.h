/* Keeps users' text as text in each kind of output. Every function returns a new string. */
#ifndef HARNESS_SUPPORT_ESCAPE_H
#define HARNESS_SUPPORT_ESCAPE_H

/* For HTML, SVG and XML, in text or in a quoted attribute. Bytes that XML cannot hold are replaced,
 * which g_markup_escape_text alone does not do. */
char *escape_markup(const char *text);

/* For a line or a table cell of Markdown. */
char *escape_markdown(const char *text);

/* For a text field of a CSV file, before it is quoted: a spreadsheet will not run it as a formula.
 */
char *escape_spreadsheet(const char *text);

/* A whole gnuplot string literal, quotes included. */
char *escape_gnuplot(const char *text);

#endif
