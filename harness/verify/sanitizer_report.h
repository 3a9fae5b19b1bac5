/* Reads the reports of AddressSanitizer and ThreadSanitizer, written with the engines' options. */
#ifndef HARNESS_VERIFY_SANITIZER_REPORT_H
#define HARNESS_VERIFY_SANITIZER_REPORT_H

#include "verify/locate.h"
#include "verify/result.h"

/* Where the first report of a fault starts in a child's standard error, or NULL. */
const char *sanitizer_report_in(const char *errors);

/* Whether the sanitizer itself failed, which says nothing about the pool. */
gboolean sanitizer_gave_up(const char *errors);

/* Fills in the kind, the message and the steps. */
void sanitizer_report_read(const char *report, locator *places, fault *found);

#endif
