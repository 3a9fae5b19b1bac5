#ifndef HARNESS_REPORT_CHROME_TRACE_H
#define HARNESS_REPORT_CHROME_TRACE_H

#include <glib.h>

/* An array of span as Chrome's trace event JSON, which Perfetto opens: one process called `title`,
 * with a thread a lane. */
char *chrome_trace(const char *title, const GArray *spans);

#endif
