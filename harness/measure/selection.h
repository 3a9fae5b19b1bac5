/* The options that `run`, `compare` and `advise` share, and the LISTs in them. */
#ifndef HARNESS_MEASURE_SELECTION_H
#define HARNESS_MEASURE_SELECTION_H

#include "measure/choice.h"
#include "source/source.h"

#define DEFAULT_POOLS "adaptive,array,ring,linked,busy-wait,work-stealing,inline,tbb"
#define DEFAULT_WORKLOADS "sleep,cpu,nested,empty"

/* Start from all zeros. What was not given stays NULL; a list given twice is joined. */
typedef struct common_options {
    char *pools, *workloads, *workers, *out;
    source_options source;
} common_options;

enum { TAKES_POOLS = 1 << 0, TAKES_WORKLOADS = 1 << 1, TAKES_WORKERS = 1 << 2 };

/* arguments_parse (support/arguments.h) for the command's `own` entries, the lists in `takes`,
 * --out, --source and its companions. */
gboolean common_options_parse(common_options *options, unsigned takes, GOptionContext *context,
                              const GOptionEntry *own, int most_operands, int *argc, char ***argv,
                              GError **error);

void common_options_clear(common_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(common_options, common_options_clear)

/* Each returns its choices in order and without repeats. A NULL list is the default one, and the
 * item "all" names everything. A default peer that is not built is left out with a note.
 * `own` is the plug-in from source_build_plugin, or NULL: it comes first if the list omits it. */
GPtrArray *select_pools(const char *list, const char *own, GError **error);
GPtrArray *select_workloads(const char *list, GError **error);

/* True, after a note on how to get it, if the item names a peer that is not built. */
bool skip_missing_peer(const char *item);

/* Of unsigned. An item is a count, a range ("1-4"), or a multiple of the usable CPUs ("cpus",
 * "2x"). The default is 1, half of the CPUs, and all. */
GArray *select_workers(const char *list, GError **error);

#endif
