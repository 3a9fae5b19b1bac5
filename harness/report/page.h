/* report.html, as it is built up. The findings come first on the page, whenever they were added. */
#ifndef HARNESS_REPORT_PAGE_H
#define HARNESS_REPORT_PAGE_H

#include "report/draw.h"

typedef struct page page;

typedef enum tone { TONE_PLAIN, TONE_GOOD, TONE_WARNING, TONE_BAD } tone;

page *page_new(void);
void page_free(page *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(page, page_free)

/* The first title and the first subtitle stand. */
void page_title(page *self, const char *title, const char *subtitle);

/* Gives a pool the next colour and marker, unless it has them. */
void page_meet_pool(page *self, const char *pool);

/* Plain text, under a bold `topic`. */
void page_finding(page *self, tone kind, const char *topic, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Prints the findings on standard output. */
void page_print_findings(const page *self);

/* Starts a section, and lists it at the top of the page. */
void page_section(page *self, const char *heading);

/* The format is HTML. The arguments are text, and are escaped. */
void page_html(page *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Takes the chart. Charts in a row share a grid. */
void page_chart(page *self, chart *added);

/* A sortable table. A heading that starts with '#' is that of a column of numbers. */
void page_table_begin(page *self, const char *id, const char *const *headings);
void page_row(page *self);
void page_text_cell(page *self, tone kind, const char *text);
void page_number_cell(page *self, double value, chart_unit unit); /* NaN is shown as a dash */
void page_sorted_cell(page *self, double sort_by, const char *text);
void page_table_end(page *self);

/* Draws the charts and writes the page. If some chart was not drawn, the page and standard error
 * say why, and *complete, which may be NULL, is false. */
gboolean page_write(page *self, const char *folder, const draw_options *options, bool *complete,
                    GError **error);

#endif
