/* An offer is a queued task that its submitter can claim back. The submitter blocks only on one
 * that another thread is already running, so waiting cannot deadlock even on one worker. */
#ifndef PB_CORE_OFFER_H
#define PB_CORE_OFFER_H

#include "core/pool.h"

typedef struct pb__offer {
    pb__errand errand;
    pb_pool *pool;
    pb__task task;
    bool is_fork;           /* half of a join: counted, and never lost to a discard */
    struct pb__offer *next; /* for the submitter's use */
    atomic_bool claimed;
    /* The queue's and the submitter's: an offer claimed back stays queued past the caller. */
    atomic_uint references;
    sem_t done; /* posted if the pool made the claim */
} pb__offer;

pb_status pb__offer_submit(pb__offer **offer, pb_pool *pool, pb__task task, bool is_fork);

/* The submitter ends each offer with one of these. The first fails if the pool has claimed it. */
bool pb__offer_run_here(pb__offer *offer);
void pb__offer_await(pb__offer *offer);

#endif
