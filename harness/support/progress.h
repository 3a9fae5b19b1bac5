/* Progress on standard error: a bar with the time left on a terminal, and else a plain line every
 * few seconds. */
#ifndef HARNESS_SUPPORT_PROGRESS_H
#define HARNESS_SUPPORT_PROGRESS_H

#include <glib.h>

typedef struct progress progress;

progress *progress_new(void);

/* `fraction` is the share of the expected time that is behind us, from 0 to 1. Call it as often as
 * you like: it limits its own output. */
void progress_update(progress *bar, double fraction, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Erases the bar until the next update. Call it before printing anything else. */
void progress_clear(progress *bar);

void progress_free(progress *bar); /* clears first */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(progress, progress_free)

#endif
