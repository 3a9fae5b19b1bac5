#include "core/pool.h"

struct pb__token {
    pb__errand errand;
    pb__board *board;
    pb__offer *offer; /* NULL while it is a spare */
    pthread_t submitter;
    LIST_ENTRY(pb__token) link;
};

/* These three are called with the lock held. */

static void attach(pb__token *token, pb__offer *offer)
{
    pb__board *board = token->board;
    token->offer = offer;
    offer->token = token;
    atomic_store_explicit(&board->unclaimed, pb__board_unclaimed(board) + 1, memory_order_relaxed);
}

static void detach(pb__token *token)
{
    pb__board *board = token->board;
    token->offer->token = NULL;
    token->offer = NULL;
    atomic_store_explicit(&board->unclaimed, pb__board_unclaimed(board) - 1, memory_order_relaxed);
}

/* Another thread's spare may be where only that thread can reach it, as in a LIFO slot. */
static pb__token *take_own_spare(pb__board *board)
{
    enum { MOST_LOOKS = 64 };
    pb__token *token = LIST_FIRST(&board->spares);
    for (int looks = 0; token && looks < MOST_LOOKS; looks++, token = LIST_NEXT(token, link)) {
        if (pthread_equal(token->submitter, pthread_self())) {
            LIST_REMOVE(token, link);
            return token;
        }
    }
    return NULL;
}

/* Frees a token that is in no queue. Returns the offer that it has claimed, if it had one. */
static pb__offer *retire(pb__token *token)
{
    pb__board *board = token->board;
    pb__lock_soon(&board->lock);
    pb__offer *offer = token->offer;
    if (offer)
        detach(token);
    else
        LIST_REMOVE(token, link);
    pthread_mutex_unlock(&board->lock);
    free(token);
    return offer;
}

static void spend_token(pb__errand *errand, bool discarded)
{
    pb__token *token = (pb__token *)errand;
    pb_pool *pool = token->board->pool;
    pb__offer *offer = retire(token);
    if (!offer)
        return;
    if (!discarded)
        offer->task.fn(offer->task.arg);
    else if (offer->is_fork)
        offer->handed_back = true;
    else
        pb__discard(pool, offer->task.fn, offer->task.arg);
    sem_post(&offer->done);
}

void pb__board_init(pb__board *board, pb_pool *pool)
{
    *board = (pb__board){pool};
    pthread_mutex_init(&board->lock, NULL);
}

void pb__board_destroy(pb__board *board) { pthread_mutex_destroy(&board->lock); }

static pb_status find_token(pb__board *board, pb__offer *offer)
{
    pb__lock_soon(&board->lock);
    pb__token *spare = take_own_spare(board), *token = spare;
    if (!spare && (token = malloc(sizeof *token)))
        *token = (pb__token){{spend_token}, board, .submitter = pthread_self()};
    if (token)
        attach(token, offer);
    pthread_mutex_unlock(&board->lock);
    if (spare || !token)
        return spare ? PB_OK : PB_NO_MEMORY;

    pb_submit_options options = {.timeout_ns = offer->is_fork ? PB_NO_WAIT : 0};
    pb_status status = pb_submit_with(board->pool, pb__run_errand, token, options);
    if (status != PB_OK)
        retire(token);
    return status;
}

pb_status pb__offer_post(pb__board *board, pb__offer *offer, pb__task task, bool is_fork)
{
    if (pb__refuses(board->pool))
        return PB_STOPPED;
    *offer = (pb__offer){task, is_fork};
    sem_init(&offer->done, 0, 0);
    pb_status status = find_token(board, offer);
    if (status != PB_OK)
        sem_destroy(&offer->done);
    return status;
}

bool pb__offer_run_here(pb__board *board, pb__offer *offer)
{
    pb__lock_soon(&board->lock);
    pb__token *token = offer->token;
    if (token) {
        detach(token);
        LIST_INSERT_HEAD(&board->spares, token, link);
    }
    pthread_mutex_unlock(&board->lock);
    if (!token)
        return false;
    sem_destroy(&offer->done);
    offer->task.fn(offer->task.arg);
    return true;
}

void pb__offer_await(pb__offer *offer)
{
    pb__semaphore_wait_soon(&offer->done);
    sem_destroy(&offer->done);
    if (offer->handed_back)
        offer->task.fn(offer->task.arg);
}
