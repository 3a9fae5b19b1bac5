/* What if the orderings were stronger? A trial changes them as the pool runs, with no compiling. */
#ifndef HARNESS_EXPLORE_MEMORY_TRIAL_H
#define HARNESS_EXPLORE_MEMORY_TRIAL_H

#include "explore/core/export.h"
#include "explore/memory/model.h"

typedef enum operation_kind {
    OPERATION_LOAD,
    OPERATION_STORE,
    OPERATION_UPDATE,
    OPERATION_FAILED_EXCHANGE, /* the second ordering of a compare-exchange */
    OPERATION_FENCE
} operation_kind;

typedef struct ordered_site {
    uintptr_t site;
    operation_kind operation;
    memory_order order;
} ordered_site;

typedef enum trial_kind {
    TRIAL_NONE,
    TRIAL_SURVEY,       /* change nothing, and list the sites */
    TRIAL_ALL_SEQ_CST,  /* sequential consistency */
    TRIAL_SOME_SEQ_CST, /* the same, at all but the surveyed sites that are spared */
    TRIAL_ONE_ORDER,    /* `change` has the new order of its site */
    TRIAL_ONE_FENCE     /* a seq_cst fence comes before the site of `change` */
} trial_kind;

typedef struct ordering_trial {
    trial_kind kind;
    ordered_site change;
} ordering_trial;

#define MAX_SURVEYED_SITES 256

typedef struct site_survey {
    size_t count;
    ordered_site sites[MAX_SURVEYED_SITES];
    bool spared[MAX_SURVEYED_SITES];
} site_survey;

extern ordering_trial trial;
extern site_survey surveyed;

memory_order trial_adjust(operation_kind operation, memory_order order);

/* The ordering for the current thread's current operation, from the one that its hook was given. */
static inline memory_order order_in_force(operation_kind operation, int given)
{
    memory_order order = (memory_order)(given & 7); /* gcc adds flags for lock elision */
    return UNLIKELY(trial.kind != TRIAL_NONE) ? trial_adjust(operation, order) : order;
}

#endif
