#ifndef HARNESS_SUPPORT_CLOCK_H
#define HARNESS_SUPPORT_CLOCK_H

#include <glib.h>

/* Monotonic. */
static inline double clock_seconds(void) { return (double)g_get_monotonic_time() / G_USEC_PER_SEC; }

#endif
