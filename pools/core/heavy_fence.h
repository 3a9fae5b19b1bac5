/* An asymmetric fence. The common side pays only a compiler barrier between its store and its load,
 * and the rare side makes the kernel run a full fence on every thread of the process. */
#ifndef PB_CORE_HEAVY_FENCE_H
#define PB_CORE_HEAVY_FENCE_H

#include "core/basics.h"

/* False where the system refuses: the common side must then use real fences or locks. */
bool pb__heavy_fence_register(void);

/* False if the system has begun to refuse. The fence has then been had by slow means, and the
 * caller must stop relying on it. */
bool pb__heavy_fence(void);

/* mutate: this binds only the compiler, and explore runs the code as it was compiled. */
PB__INLINE void pb__light_fence(void) { atomic_signal_fence(memory_order_seq_cst); }

#endif
