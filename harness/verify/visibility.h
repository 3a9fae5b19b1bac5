/* Whether an engine that works by instrumenting can see all of a pool's synchronisation. */
#ifndef HARNESS_VERIFY_VISIBILITY_H
#define HARNESS_VERIFY_VISIBILITY_H

#include "source/source.h"
#include "source/symbols.h"
#include "verify/engine.h"

/* Sets *cause if it cannot. `pool` and `own` are the symbols of the pool and of the engine. */
gboolean find_unseen_synchronisation(const engine *chosen, const source_pool *source,
                                     const symbols *pool, const symbols *own, char **cause,
                                     GError **error);

/* The first fence, locked instruction or system call in assembly text, or NULL. */
char *find_unseen_instruction(const char *assembly);

#endif
