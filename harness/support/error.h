/* Exit statuses, and the errors that lead to them. */
#ifndef HARNESS_SUPPORT_ERROR_H
#define HARNESS_SUPPORT_ERROR_H

#include <glib.h>

typedef enum exit_status {
    EXIT_OK = 0,
    EXIT_FINDING = 1,   /* a fault, a wrong result, a regression */
    EXIT_BAD_INPUT = 2, /* bad usage or input */
    EXIT_UNCHECKED = 3  /* could not check; a finding outranks it */
} exit_status;

/* Sets `error`, which will end the command with `status`, and returns FALSE. */
gboolean fail(GError **error, exit_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Prints the error, and returns its exit status. Errors from GLib itself count as bad input. */
exit_status print_error(const GError *error);

#endif
