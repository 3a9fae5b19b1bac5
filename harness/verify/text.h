/* Results in words, for the terminal and for junit.xml. */
#ifndef HARNESS_VERIFY_TEXT_H
#define HARNESS_VERIFY_TEXT_H

#include "verify/result.h"

/* The finding of `failed`, ending with the command that replays it. */
char *fault_text(const pool_result *result, const check *failed);

/* What was covered and what was not, and then any finding. */
char *pool_result_text(const pool_result *result);

#endif
