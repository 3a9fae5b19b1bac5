/* An errand is a task of the library's own. It is told when the pool discards it, since it holds
 * memory or someone waits for it. Submit it as (pb__run_errand, errand). */
#ifndef PB_CORE_ERRAND_H
#define PB_CORE_ERRAND_H

#include "core/basics.h"

typedef struct pb__errand {
    void (*finish)(struct pb__errand *errand, bool discarded);
} pb__errand;

void pb__run_errand(void *errand);

#endif
