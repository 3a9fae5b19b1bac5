/* The cells that a chart or a finding is about, in groups that can be set side by side. */
#ifndef HARNESS_SUITE_GROUP_H
#define HARNESS_SUITE_GROUP_H

#include "measure/results.h"
#include "suite/definition.h"

/* A pool's cells in a group: one, or one for each x in the order of x. */
typedef struct line {
    const char *name;
    bool is_of, is_against; /* with no `of`, every pool is */
    GPtrArray *cells;
} line;

typedef struct group {
    char *setting;    /* what its cells share: "cpu:grain=1us, 2 workers"; may be "" */
    char *name;       /* what sets it apart from the other groups; "" if it is alone */
    GPtrArray *lines; /* of line */
} group;

/* Of group. Cells are parted by workload, and by workers, wherever one pool has more than one of
 * them, but for what the view's x runs along. Pools that each have a setting of their own are thus
 * compared with each other. With `all_pools`, `of` and `against` only mark lines. */
GPtrArray *groups_of(const results *run, const view *shown, bool all_pools);

static inline const cell *line_cell(const line *self, unsigned index)
{
    return self->cells->pdata[index];
}

#endif
