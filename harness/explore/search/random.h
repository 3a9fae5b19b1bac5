/* The seeded strategies. Each schedule draws its own mix, since no one mix finds every fault:
 *   - a random walk, which pre-empts at each step with some probability;
 *   - the same, with one thread stalled in mid-operation while the others go far ahead;
 *   - PCT (Burckhardt et al., ASPLOS 2010): threads run by priority, and at a few random steps the
 *     running one drops to the bottom;
 *   - the same, dropping at a few random lines of code, whose odds do not fall as schedules grow.
 * Stale loads, surprises and early time-outs each have their own odds, often none. */
#ifndef HARNESS_EXPLORE_SEARCH_RANDOM_H
#define HARNESS_EXPLORE_SEARCH_RANDOM_H

#include "explore/core/choice.h"

/* `length` is a guess at the number of choices. `patience` is the level for spins: see spin.h. */
chooser at_random(uint64_t seed, unsigned length, unsigned patience);

/* One that leans to a scenario's simplest choices, and has as much patience as `model`. */
chooser simply_at_random(const script *model, uint64_t seed);

/* A schedule that mostly follows `guide`. */
chooser near_to(const script *guide, uint64_t seed);

#endif
