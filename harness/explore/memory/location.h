/* The recent stores to each atomic or volatile variable, in modification order, which is the order
 * in which they ran. Memory itself always holds the latest. */
#ifndef HARNESS_EXPLORE_MEMORY_LOCATION_H
#define HARNESS_EXPLORE_MEMORY_LOCATION_H

#include "explore/core/bits.h"
#include "explore/memory/clock.h"

#include <stddef.h>

#define HISTORY 8

__extension__ typedef unsigned __int128 atomic_value;

typedef struct store {
    atomic_value value;
    uintptr_t site; /* 0 for the value that plain code left */
    unsigned writer;
    unsigned stale_reads;
    tick seq_cst_time; /* the place in the seq_cst order of its first seq_cst write or read, or 0 */
    bit_set heads;     /* the threads whose release sequence it belongs to */
    bit_set seen_by;
    tick seen_at[MAX_THREADS]; /* when each of those wrote or first read it */
    vector_clock released;
} store;

typedef struct location {
    uintptr_t address;
    size_t size;
    /* Accessed in several sizes, of which C11 says nothing. It stands for all of its 16 bytes,
     * loads are never stale, and every store continues the release sequence. */
    bool mixed;
    unsigned length; /* of the history */
    unsigned newest;
    struct location *next;
    store *history[HISTORY]; /* a ring, filled in as needed */
} location;

void locations_reserve(void);
void locations_reset(void);

location *location_at(uintptr_t address, size_t size);

/* Age 0 is the latest store. */
static inline store *location_store(const location *place, unsigned age)
{
    return place->history[(place->newest - age) % HISTORY];
}

/* A new latest store that no thread has seen and that releases nothing. */
store *location_append(location *place);

/* A plain write ends the history of each location in the list that it covers. */
void locations_overwrite(location **list, uintptr_t address, size_t size);

atomic_value memory_read(uintptr_t address, size_t size);
void memory_write(uintptr_t address, size_t size, atomic_value value);

#endif
