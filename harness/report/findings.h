/* What a run shows, in sentences. A difference is claimed only where the samples establish it. */
#ifndef HARNESS_REPORT_FINDINGS_H
#define HARNESS_REPORT_FINDINGS_H

#include "report/survey.h"

/* Who is fastest and by how much, who uses the least CPU, and who has the lowest tail latency. */
char *describe_contest(const contest *among);

/* Who comes first most often in a survey. NULL if fewer than two contests could tell. */
char *describe_winners(const GPtrArray *survey);

/* "a", "a and b", "a, b and c". A long list ends with how many more there are. */
char *join_words(const GPtrArray *words);

#endif
