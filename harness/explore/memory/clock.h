/* Vector clocks: what a thread knows of the others' past, or what a release hands on.
 *
 * Each thread has two entries. `happened` is happens-before, and decides data races. `seen` is at
 * least as late, and decides which stores a load may still read: seq_cst fences advance it without
 * making anything happen before anything else. */
#ifndef HARNESS_EXPLORE_MEMORY_CLOCK_H
#define HARNESS_EXPLORE_MEMORY_CLOCK_H

#include <stdint.h>

#define MAX_THREADS 64

typedef int32_t tick;
typedef tick clock_chunk __attribute__((vector_size(16)));

typedef struct clock_entry {
    tick happened, seen;
} clock_entry;

typedef struct vector_clock {
    unsigned width; /* chunks in use. The rest count as 0, and are so in a thread's own clock. */
    union {
        struct {
            clock_entry fence; /* `seen`: the place in the seq_cst order of the last known fence */
            clock_entry of[MAX_THREADS];
        };
        clock_chunk chunks[MAX_THREADS / 2 + 1];
    };
} vector_clock;

static inline unsigned clock_width_for(unsigned thread_id) { return (thread_id + 1) / 2 + 1; }

static inline void clock_join_masked(vector_clock *into, const vector_clock *from, clock_chunk mask)
{
    unsigned width = from->width;
    while (into->width < width)
        into->chunks[into->width++] = (clock_chunk){0};
    for (unsigned i = 0; i < width; i++) {
        clock_chunk ours = into->chunks[i], theirs = from->chunks[i] & mask;
        clock_chunk later = theirs > ours;
        into->chunks[i] = (theirs & later) | (ours & ~later);
    }
}

static inline void clock_join(vector_clock *into, const vector_clock *from)
{
    clock_join_masked(into, from, (clock_chunk){-1, -1, -1, -1});
}

static inline void clock_join_seen(vector_clock *into, const vector_clock *from)
{
    clock_join_masked(into, from, (clock_chunk){0, -1, 0, -1});
}

static inline void clock_copy(vector_clock *into, const vector_clock *from)
{
    unsigned width = into->width = from->width;
    for (unsigned i = 0; i < width; i++)
        into->chunks[i] = from->chunks[i];
}

#endif
