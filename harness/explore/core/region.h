/* Address space. What a pool can see lies at fixed addresses, so that a schedule replays exactly
 * even if the pool hashes or sorts pointers. */
#ifndef HARNESS_EXPLORE_CORE_REGION_H
#define HARNESS_EXPLORE_CORE_REGION_H

#include <stddef.h>
#include <stdint.h>

/* Low enough for the 39-bit address space of the smallest AArch64 kernels. */
#define HEAP_BASE ((uintptr_t)0x1000000000)
#define HEAP_SIZE ((size_t)1 << 30)
#define STACKS_BASE ((uintptr_t)0x1100000000)
#define STACK_SLOT_SIZE ((size_t)8 << 20)
#define LARGEST_PAGE ((size_t)64 << 10)

/* Zeroed memory that costs nothing until it is touched; anywhere if `address` is 0. Ends the child
 * as "could not check" if it cannot be had. */
void *region_reserve(uintptr_t address, size_t size);

/* Zeroes part of a region, in a time that depends only on what was touched if it is large. */
void region_zero(void *start, size_t size);

static inline uintptr_t round_up(uintptr_t value, size_t power_of_two)
{
    return (value + power_of_two - 1) & ~(power_of_two - 1);
}

#endif
