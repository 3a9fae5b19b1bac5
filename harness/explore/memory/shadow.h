/* Data races: two accesses to a byte, one a write and one not atomic, and neither happening before
 * the other. Each word of memory remembers its last few accesses. */
#ifndef HARNESS_EXPLORE_MEMORY_SHADOW_H
#define HARNESS_EXPLORE_MEMORY_SHADOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ACCESS_READ = 0,
    ACCESS_WRITE = 1 << 0,
    ACCESS_ATOMIC = 1 << 1,
    ACCESS_VOLATILE = 1 << 2, /* with ACCESS_ATOMIC: it counts as relaxed */
    ACCESS_FREE = 1 << 3      /* with ACCESS_WRITE */
};

/* gcc instruments `array[atomic_variable]` as a plain read. With this set, a plain read of what was
 * stored atomically counts as the seq_cst load that it may be. */
extern bool plain_reads_may_be_atomic;

void shadow_reserve(void);
void shadow_reset(void);

/* An access by the current thread. Checks that the memory exists and that nothing races with it. */
void shadow_access(uintptr_t address, size_t size, unsigned kind, uintptr_t site);
void shadow_check_free(uintptr_t address, size_t size);

/* For memory that libc may hand out again. */
void shadow_forget(uintptr_t address, size_t size);

/* The list of the atomic locations in the 16 aligned bytes around `address`. */
struct location **shadow_locations(uintptr_t address);

#endif
