/* The room that text takes in a chart. Gnuplot's SVG terminal does not measure text, and the
 * reader's font is unknown, so these are estimates on the wide side, in pixels. */
#ifndef HARNESS_REPORT_LETTERING_H
#define HARNESS_REPORT_LETTERING_H

typedef enum lettering { TEXT, SMALL, BOLD, TITLE } lettering;

#define LINE_HEIGHT 17

double lettering_width(const char *text, lettering font);

/* Lines no wider than `width`, broken after a space or a colon where there is one. Free it with
 * g_strfreev. */
char **lettering_wrap(const char *text, lettering font, double width);

#endif
