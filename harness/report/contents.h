/* What a report is made from. */
#ifndef HARNESS_REPORT_CONTENTS_H
#define HARNESS_REPORT_CONTENTS_H

#include "report/page.h"
#include "support/files.h"

#define DEFAULT_MOST_WORKLOADS 24

typedef struct contents {
    GPtrArray *runs;                              /* of results, oldest first, with shards merged */
    json_t *verifications, *comparisons, *advice; /* arrays of the stored files */
} contents;

/* Reads all that is in `folders`, which end with NULL. One that holds nothing is bad input. */
contents *contents_load(const char *const *folders, GError **error);

/* Adds the verification, comparison and advice in `folder`, unless they are there already. */
gboolean contents_add_checks(contents *self, const char *folder, GError **error);

void contents_free(contents *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(contents, contents_free)

/* The page for `folder`, ready to be written. At most `most_workloads` get charts. */
page *contents_present(const contents *self, unsigned most_workloads, const char *folder,
                       GError **error);

#endif
