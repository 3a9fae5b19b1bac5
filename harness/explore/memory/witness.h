/* Words for what the memory model did, while the story is being recorded. */
#ifndef HARNESS_EXPLORE_MEMORY_WITNESS_H
#define HARNESS_EXPLORE_MEMORY_WITNESS_H

#include "explore/memory/model.h"

#define MAX_STALE_LOADS 4

/* The last few, which are nearest to the fault. */
typedef struct stale_load_list {
    size_t count;
    char sentences[MAX_STALE_LOADS][320];
} stale_load_list;

extern stale_load_list witnessed;

void witness_stale_load(const atomic_access *access, const store *read, const store *latest);

/* Valid until four more have been asked for. */
const char *witness_value(const atomic_access *access, atomic_value value);

#endif
