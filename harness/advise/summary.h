/* What was understood of a trace. Nothing in it depends on the file's form, the machine or the run.
 */
#ifndef HARNESS_ADVISE_SUMMARY_H
#define HARNESS_ADVISE_SUMMARY_H

#include "advise/trace.h"
#include "support/files.h"

void trace_summary_print(const trace *work, double speed);
json_t *trace_summary_to_json(const trace *work, double speed);

#endif
