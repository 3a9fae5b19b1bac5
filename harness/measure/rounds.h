/* Carries out a plan in rounds. A round takes one sample of each cell in a fresh random order, so
 * that a drift or a burst of noise falls on all cells alike. */
#ifndef HARNESS_MEASURE_ROUNDS_H
#define HARNESS_MEASURE_ROUNDS_H

#include "measure/journal.h"

/* Takes the samples that are missing, and stops early on an interrupt or once `budget_seconds` have
 * passed. Sets *set_back if a cell lacks a sample that could not be taken. It fails only if the
 * journal cannot be written. */
gboolean run_rounds(results *run, journal *log, double budget_seconds, bool *set_back,
                    GError **error);

#endif
