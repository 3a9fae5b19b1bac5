#ifndef HARNESS_REPORT_SVG_H
#define HARNESS_REPORT_SVG_H

#include <glib.h>

/* Gnuplot's SVG, made fit to sit in a page beside others: its ids start with `prefix`, screen
 * readers hear `label`, and its own titles and empty groups are gone. NULL if it is not XML. */
char *svg_for_page(const char *svg, const char *prefix, const char *label);

#endif
