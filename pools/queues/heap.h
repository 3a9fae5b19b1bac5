/* A binary heap: the highest rank first, and the oldest among equals. Not thread-safe. */
#ifndef PB_QUEUES_HEAP_H
#define PB_QUEUES_HEAP_H

#include "queues/grow.h"

typedef struct pb__heap_entry {
    double rank;
    uint64_t arrival;
    pb__task task;
} pb__heap_entry;

typedef struct pb__heap {
    pb__heap_entry *entries;
    size_t length, capacity;
    uint64_t arrivals;
} pb__heap;

static inline bool pb__heap_before(const pb__heap_entry *a, const pb__heap_entry *b)
{
    return a->rank != b->rank ? a->rank > b->rank : a->arrival < b->arrival;
}

static inline bool pb__heap_push(pb__heap *heap, pb__task task, double rank)
{
    if (heap->length == heap->capacity) {
        pb__heap_entry *grown = pb__grow(heap->entries, &heap->capacity, sizeof *grown);
        if (!grown)
            return false;
        heap->entries = grown;
    }
    pb__heap_entry entry = {rank, heap->arrivals++, task}, *entries = heap->entries;
    size_t hole = heap->length++;
    for (; hole > 0 && pb__heap_before(&entry, &entries[(hole - 1) / 2]); hole = (hole - 1) / 2)
        entries[hole] = entries[(hole - 1) / 2];
    entries[hole] = entry;
    return true;
}

static inline pb__task pb__heap_pop(pb__heap *heap)
{
    pb__heap_entry *entries = heap->entries;
    pb__task first = entries[0].task;
    pb__heap_entry last = entries[--heap->length];
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < heap->length; hole = child) {
        if (child + 1 < heap->length && pb__heap_before(&entries[child + 1], &entries[child]))
            child++;
        if (!pb__heap_before(&entries[child], &last))
            break;
        entries[hole] = entries[child];
    }
    entries[hole] = last;
    return first;
}

static inline void pb__heap_free(pb__heap *heap) { free(heap->entries); }

#endif
