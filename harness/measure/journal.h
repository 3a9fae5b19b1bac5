/* The samples of a run in progress, a line of JSON each, appended as they finish. */
#ifndef HARNESS_MEASURE_JOURNAL_H
#define HARNESS_MEASURE_JOURNAL_H

#include "measure/results.h"

#define JOURNAL_FILE "journal.jsonl"

typedef struct journal journal;

/* Starts an empty one. */
journal *journal_start(const char *folder, GError **error);
void journal_close(journal *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(journal, journal_close)

/* Call these before the cell takes the sample over. A failure leaves no part of the line. */
gboolean journal_add_sample(journal *log, const cell *target, const sample *taken, GError **error);
gboolean journal_add_observation(journal *log, const cell *target, const sample *taken,
                                 GError **error);

/* Adds to the cells what they do not have yet. A last line that was cut short is no sample. */
gboolean journal_replay(results *run, const char *text, size_t length, GError **error);

#endif
