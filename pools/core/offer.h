/* An offer is a task that its submitter can claim back. The submitter blocks only on one that
 * another thread is already running, so waiting cannot deadlock even on one worker.
 *
 * A backend cannot unqueue a task, so it gets only a token that points at the offer. The token of
 * an offer that was claimed back waits on a board, and serves its submitter's next offer. */
#ifndef PB_CORE_OFFER_H
#define PB_CORE_OFFER_H

#include "core/errand.h"

#include <sys/queue.h>

typedef struct pb__token pb__token;

typedef struct pb__offer {
    pb__task task;
    bool is_fork;           /* half of a join: never lost to a discard, and never waits for room */
    bool handed_back;       /* its token was discarded, so the submitter must run it */
    struct pb__offer *next; /* for the submitter's use */
    pb__token *token;       /* under the board's lock; NULL once the offer is claimed */
    sem_t done;             /* posted if its token made the claim */
} pb__offer;

typedef struct pb__board {
    alignas(PB__LINE) struct pb_pool *pool;
    pthread_mutex_t lock;          /* guards writes to the rest, and to its queued tokens */
    LIST_HEAD(, pb__token) spares; /* queued in the backend, with no offer */
    atomic_size_t unclaimed; /* relaxed, pairing with nothing: outside the lock it is a hint */
} pb__board;

void pb__board_init(pb__board *board, struct pb_pool *pool);
void pb__board_destroy(pb__board *board);

static inline size_t pb__board_unclaimed(pb__board *board)
{
    return atomic_load_explicit(&board->unclaimed, memory_order_relaxed);
}

pb_status pb__offer_post(pb__board *board, pb__offer *offer, pb__task task, bool is_fork);

/* The submitter ends each offer with one of these. The first fails if its token has claimed it. */
bool pb__offer_run_here(pb__board *board, pb__offer *offer);
void pb__offer_await(pb__offer *offer);

#endif
