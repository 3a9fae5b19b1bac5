/* Recognising a spin, and getting through it quickly.
 *
 * A thread spins while it only repeats operations, each known by its code and data address, that it
 * has done since it last blocked or did something for the scenario. A spinner takes turns with the
 * others, and its turns are fast-forwarded: they offer no choices. To reach the parking code behind
 * a long spin while others could run, a strategy chooses patience, which is one long turn.
 *
 * A wrong guess here changes which schedules are tried, and never what is allowed in one. */
#ifndef HARNESS_EXPLORE_CORE_SPIN_H
#define HARNESS_EXPLORE_CORE_SPIN_H

#include "explore/core/export.h"
#include "explore/core/thread.h"

#define PATIENCE_LEVELS 5 /* the answers to CHOICE_PATIENCE; 0 is none */
#define KNOWN_LOAD_BITS 6

typedef struct known_load {
    uintptr_t key;
    const void *address;
    uint64_t stint;
} known_load;

typedef struct spin_state {
    unsigned steps_left; /* of the current thread's fast-forwarded turn */
    unsigned patience;   /* the level of that turn */
    uint64_t stint;      /* changes whenever another thread gets to run */
    uint64_t novelties;  /* operations that were no repeat, by any thread */
    bit_set weary;       /* threads that have spun for several turns with nothing new */
    uint64_t jitter;
    unsigned patience_needed; /* the highest level that a spin needed in order to end */
    bool patience_wasted;     /* a spin outlasted its long turn */
    known_load known_loads[1 << KNOWN_LOAD_BITS];
} spin_state;

extern spin_state spin;

void spin_reset(void);

/* Takes note of the current thread's next operation. True if the thread is spinning. */
bool spin_observe(const void *object);

/* Stops fast-forwarding. A long turn is unfair, so it never counts towards a livelock. */
void spin_end_turn(void);

/* Ends a spinner's turn, and starts its next. */
void spin_take_turns(void);

/* The current thread has blocked or done real work, so whatever it does next is new. */
void spin_forget(void);

/* The current thread has read a store for the first time, so it may be about to act. */
void spin_saw_news(void);

/* A length of `steps` on average. Turns of a fixed length could end inside a lock every time. */
unsigned spin_vary(unsigned steps);

/* Within one turn, a load that has read the latest store can skip the memory model from then on.
 * `key` stands for its site and ordering. */
static inline known_load *spin_known_load(uintptr_t key, const void *address)
{
    return &spin.known_loads[hash_to(key + ((uintptr_t)address << 20), KNOWN_LOAD_BITS)];
}

static inline bool spin_skips_load(uintptr_t key, const void *address)
{
    if (spin.steps_left == 0)
        return false;
    const known_load *known = spin_known_load(key, address);
    if (known->key != key || known->address != address || known->stint != spin.stint)
        return false;
    spin.steps_left--;
    return true;
}

static inline void spin_remember_load(uintptr_t key, const void *address)
{
    if (spin.steps_left > 0)
        *spin_known_load(key, address) = (known_load){key, address, spin.stint};
}

#endif
