/* An offer is a task that its submitter can claim back. The submitter blocks only on one that
 * another thread is already running, so waiting cannot deadlock even on one worker.
 *
 * A backend cannot unqueue a task. So offers wait on a board, and the backend gets only tokens,
 * each of which runs the oldest offer. The token of an offer that was claimed back serves the next.
 */
#ifndef PB_CORE_OFFER_H
#define PB_CORE_OFFER_H

#include "core/errand.h"

#include <sys/queue.h>

typedef struct pb__offer {
    pb__task task;
    bool is_fork;           /* half of a join: never lost to a discard, and never waits for room */
    struct pb__offer *next; /* for the submitter's use */
    bool on_board;          /* under the board's lock */
    TAILQ_ENTRY(pb__offer) link;
    bool handed_back; /* its token was discarded, so the submitter must run it */
    sem_t done;       /* posted if a token made the claim */
} pb__offer;

typedef struct pb__board {
    alignas(PB__LINE) pb__errand token;
    struct pb_pool *pool;
    pthread_mutex_t lock; /* guards writes to the rest */
    TAILQ_HEAD(, pb__offer) offers;
    atomic_size_t length; /* relaxed, pairing with nothing: outside the lock it is a hint */
    size_t tokens;        /* queued in the backend: at least `length` */
} pb__board;

void pb__board_init(pb__board *board, struct pb_pool *pool);
void pb__board_destroy(pb__board *board);

static inline size_t pb__board_length(pb__board *board)
{
    return atomic_load_explicit(&board->length, memory_order_relaxed);
}

pb_status pb__offer_post(pb__board *board, pb__offer *offer, pb__task task, bool is_fork);

/* The submitter ends each offer with one of these. The first fails if a token has claimed it. */
bool pb__offer_run_here(pb__board *board, pb__offer *offer);
void pb__offer_await(pb__offer *offer);

#endif
