/* The C11 memory model, for the current thread. The caller takes the step.
 *
 * The modification order and the seq_cst order are both the order in which operations run. A load
 * may then read any store that is not older than one that it must know of:
 *   - by coherence: one whose write, or a read of it, happens before the load;
 *   - by the seq_cst rules of C++20 [atomics.order], which are RC11's: one that an earlier seq_cst
 *     access or fence knew of, if the load is seq_cst or happens after a later seq_cst fence.
 * So every execution is allowed. Those that need another order of stores, or a load of a store
 * that has not run yet, never appear. */
#ifndef HARNESS_EXPLORE_MEMORY_MODEL_H
#define HARNESS_EXPLORE_MEMORY_MODEL_H

#include "explore/memory/location.h"

#include <stdatomic.h>

typedef struct atomic_access {
    uintptr_t address;
    size_t size;
    memory_order order;
    bool is_volatile;
} atomic_access;

typedef enum update_kind {
    UPDATE_EXCHANGE,
    UPDATE_ADD,
    UPDATE_SUB,
    UPDATE_AND,
    UPDATE_OR,
    UPDATE_XOR,
    UPDATE_NAND
} update_kind;

void model_reset(bool stale_loads);

atomic_value model_load(const atomic_access *access);
atomic_value model_load_latest(const atomic_access *access);
void model_store(const atomic_access *access, atomic_value value);

/* The record of a store whose value the caller will fill in; NULL if none is kept. */
store *model_begin_store(const atomic_access *access);

/* Returns the old value. */
atomic_value model_update(const atomic_access *access, update_kind kind, atomic_value operand);

bool model_compare_exchange(const atomic_access *access, memory_order on_failure, bool weak,
                            atomic_value *expected, atomic_value desired);

void model_fence(memory_order order);

/* membarrier: a full barrier in every thread, at the point where it stands. */
void model_fence_all_threads(void);

/* A plain access to 16 bytes that hold the atomic locations of `list`. */
void model_plain_access(location **list, uintptr_t address, size_t size, bool writes);

const char *order_name(memory_order order);

#endif
