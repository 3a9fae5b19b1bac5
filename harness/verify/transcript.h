/* Reads what one child left behind: its records, its standard error and how it ended. */
#ifndef HARNESS_VERIFY_TRANSCRIPT_H
#define HARNESS_VERIFY_TRANSCRIPT_H

#include "support/child.h"
#include "verify/locate.h"
#include "verify/result.h"

/* What a child says of its pool. */
typedef struct pool_facts {
    char *name;   /* NULL until a child has said it */
    char *symbol; /* of the descriptor, or NULL */
    GPtrArray *variants, *scenarios;
    GHashTable *reached; /* the "file:line" of blocking calls */
} pool_facts;

pool_facts *pool_facts_new(void);
void pool_facts_free(pool_facts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pool_facts, pool_facts_free)

/* Adds to `done` and `facts`. Fails, as bad input, if the child refused what it was asked. */
gboolean transcript_read(const child_result *child, locator *places, check *done, pool_facts *facts,
                         GError **error);

#endif
