/* Sets of up to 64 small numbers, and scrambling. */
#ifndef HARNESS_EXPLORE_CORE_BITS_H
#define HARNESS_EXPLORE_CORE_BITS_H

#include <stdbool.h>
#include <stdint.h>

typedef uint64_t bit_set;

static inline bit_set bit(unsigned member) { return (bit_set)1 << member; }
static inline bit_set bits_below(unsigned count) { return count < 64 ? bit(count) - 1 : ~0ULL; }
static inline bool has_several(bit_set set) { return (set & (set - 1)) != 0; }
static inline unsigned lowest(bit_set set) { return (unsigned)__builtin_ctzll(set); }
static inline unsigned highest(bit_set set) { return 63 - (unsigned)__builtin_clzll(set); }

static inline unsigned take_lowest(bit_set *set)
{
    unsigned member = lowest(*set);
    *set &= *set - 1;
    return member;
}

/* The next member after `after`, going round. The set is not empty. */
static inline unsigned next_round(bit_set set, unsigned after)
{
    bit_set later = set & ~bits_below(after + 1);
    return lowest(later ? later : set);
}

#define GOLDEN_RATIO 0x9e3779b97f4a7c15ULL

/* Fibonacci hashing, to a number of `width` bits. */
static inline uint64_t hash_to(uint64_t key, unsigned width)
{
    return key * GOLDEN_RATIO >> (64 - width);
}

/* SplitMix64 (Steele et al., OOPSLA 2014). */
static inline uint64_t next_random(uint64_t *state)
{
    uint64_t mixed = *state += GOLDEN_RATIO;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9ULL;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebULL;
    return mixed ^ mixed >> 31;
}

#endif
