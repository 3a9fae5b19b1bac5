/* Every freedom of a schedule passes through choose().
 *
 * Each choice has a usual answer. Giving it every time makes a fair schedule with no surprises, so
 * a schedule is just the list of its deviations, and fewer deviations make a simpler story. */
#ifndef HARNESS_EXPLORE_CORE_CHOICE_H
#define HARNESS_EXPLORE_CORE_CHOICE_H

#include "explore/core/thread.h"

#include <stddef.h>

typedef enum choice_kind {
    /* Which thread runs. To pick one in a timed wait is to move the clock to its deadline. */
    CHOICE_PREEMPT, /* before a step; usually the same one */
    CHOICE_NEXT,    /* after one blocks or ends; usually the next in turn */
    CHOICE_YIELD,   /* after one yields, spins or has run for long; usually the next in turn */

    CHOICE_WAITER,   /* which thread a signal wakes */
    CHOICE_STALE,    /* how many stores a load lags behind */
    CHOICE_SURPRISE, /* a spurious wake-up or failure, an interruption, a late time-out */
    CHOICE_PATIENCE, /* for how long a spin is left to run on: see spin.h */
    CHOICE_MACHINE,  /* the number of CPUs, random numbers, whether membarrier works */
    CHOICE_SCENARIO, /* engine_choose */
    CHOICE_KINDS
} choice_kind;

typedef struct deviation {
    uint32_t index; /* among the thread's choices */
    uint8_t thread, kind, answer;
    uint32_t landmark; /* not in tokens, since it depends on the addresses of the code */
} deviation;

#define MAX_DEVIATIONS 16384

typedef struct script {
    size_t count;
    deviation deviations[MAX_DEVIATIONS]; /* in the order in which they happen */
} script;

/* Answers with a member of `options`, which has several. */
typedef unsigned (*chooser)(choice_kind kind, bit_set options, unsigned usual);

typedef struct choice_state {
    chooser strategy;
    unsigned asked;
    unsigned since_progress;
    bool cut_short; /* the strategy was not asked about every choice */
    script taken;
} choice_state;

extern choice_state choices;

/* NULL gives the usual answers. */
void choices_reset(chooser strategy);

unsigned choose_among_several(choice_kind kind, bit_set options, unsigned usual);

static inline unsigned choice_line(choice_kind kind)
{
    return (unsigned)hash_to(current->site * CHOICE_KINDS + kind, LINE_BITS);
}

/* "The nth choice at this line". Unlike an index, it outlasts most changes to what came before. */
static inline uint32_t choice_landmark(choice_kind kind)
{
    return (uint32_t)current->visits[choice_line(kind)] << LINE_BITS | choice_line(kind);
}

static inline unsigned choose(choice_kind kind, bit_set options, unsigned usual)
{
    current->choices++;
    current->visits[choice_line(kind)]++;
    return has_several(options) ? choose_among_several(kind, options, usual) : usual;
}

/* A number below `count`, which is from 1 to 64; usually 0. */
static inline unsigned choose_below(choice_kind kind, unsigned count)
{
    return choose(kind, bits_below(count), 0);
}

static inline bool choose_surprise(void) { return choose_below(CHOICE_SURPRISE, 2); }

void script_copy(script *into, const script *from);

/* The highest answer to any choice of this kind, or 0. */
unsigned script_highest(const script *searched, choice_kind kind);

#endif
