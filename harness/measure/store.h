/* A results folder. The manual is docs/results.md. */
#ifndef HARNESS_MEASURE_STORE_H
#define HARNESS_MEASURE_STORE_H

#include "measure/journal.h"

/* Whether the folder holds a run, finished or not. */
bool store_holds_run(const char *folder);

/* Reads a run, with every sample that was finished before a crash. A folder with no run, a damaged
 * file or a newer format version is bad input. The path of a results.json stands for its folder. */
results *store_load(const char *folder, GError **error);

/* Reads folders, ending with NULL, into an array of results, oldest first. The shards of one plan
 * are merged into one run. No cell ever has samples from two folders. */
GPtrArray *store_load_all(const char *const *folders, GError **error);

/* Writes results.json, results.csv, medians.json and timelines/, for an unfinished or a merged run
 * too. The results must be ranked. */
gboolean store_save(const results *run, const char *folder, GError **error);

/* Marks the folder as holding a run in progress: saves the plan with the samples so far, and
 * starts the journal for the rest. */
journal *store_begin(const results *run, const char *folder, GError **error);

/* store_save, and then takes that mark away. */
gboolean store_end(const results *run, const char *folder, GError **error);

#endif
