/* Writes report.html and charts/ from what other commands have stored. */
#ifndef HARNESS_REPORT_REPORT_H
#define HARNESS_REPORT_REPORT_H

#include <glib.h>

/* Call this last, once your own files are in `folder`. It presents all that it finds there: a run
 * with its suite and timelines, verify.json, compare.json, advice.json. Without gnuplot it still
 * writes the page, the charts' data and their scripts, says so on standard error, and succeeds. */
gboolean report_folder(const char *folder, GError **error);

#endif
