#include "core/pool.h"

static void set_length(pb__board *board, size_t length)
{
    atomic_store_explicit(&board->length, length, memory_order_relaxed);
}

static void take_down(pb__board *board, pb__offer *offer)
{
    TAILQ_REMOVE(&board->offers, offer, link);
    offer->on_board = false;
    set_length(board, pb__board_length(board) - 1);
}

static void spend_token(pb__errand *token, bool discarded)
{
    pb__board *board = (pb__board *)token;
    pb__lock_soon(&board->lock);
    bool spare = --board->tokens >= pb__board_length(board);
    pb__offer *offer = discarded && spare ? NULL : TAILQ_FIRST(&board->offers);
    if (offer)
        take_down(board, offer);
    pthread_mutex_unlock(&board->lock);
    if (!offer)
        return;
    if (!discarded)
        offer->task.fn(offer->task.arg);
    else if (offer->is_fork)
        offer->handed_back = true;
    else
        pb__discard(board->pool, offer->task.fn, offer->task.arg);
    sem_post(&offer->done);
}

void pb__board_init(pb__board *board, pb_pool *pool)
{
    *board = (pb__board){{spend_token}, pool};
    pthread_mutex_init(&board->lock, NULL);
    TAILQ_INIT(&board->offers);
}

void pb__board_destroy(pb__board *board) { pthread_mutex_destroy(&board->lock); }

static bool claim_back(pb__board *board, pb__offer *offer, size_t tokens_lost)
{
    pb__lock_soon(&board->lock);
    bool claimed = offer->on_board;
    if (claimed) {
        take_down(board, offer);
        board->tokens -= tokens_lost;
    }
    pthread_mutex_unlock(&board->lock);
    if (claimed)
        sem_destroy(&offer->done);
    return claimed;
}

pb_status pb__offer_post(pb__board *board, pb__offer *offer, pb__task task, bool is_fork)
{
    if (pb__refuses(board->pool))
        return PB_STOPPED;
    *offer = (pb__offer){task, is_fork, .on_board = true};
    sem_init(&offer->done, 0, 0);
    pb__lock_soon(&board->lock);
    TAILQ_INSERT_TAIL(&board->offers, offer, link);
    set_length(board, pb__board_length(board) + 1);
    bool needs_token = board->tokens < pb__board_length(board);
    board->tokens += needs_token;
    pthread_mutex_unlock(&board->lock);
    if (!needs_token)
        return PB_OK;

    pb_submit_options options = {.timeout_ns = is_fork ? PB_NO_WAIT : 0};
    pb_status status = pb_submit_with(board->pool, pb__run_errand, &board->token, options);
    if (status == PB_OK || claim_back(board, offer, 1))
        return status;
    /* Another's token has run this offer, and theirs counts on the token that was refused. */
    spend_token(&board->token, false);
    return PB_OK;
}

bool pb__offer_run_here(pb__board *board, pb__offer *offer)
{
    if (!claim_back(board, offer, 0))
        return false;
    offer->task.fn(offer->task.arg);
    return true;
}

void pb__offer_await(pb__offer *offer)
{
    pb__semaphore_wait(&offer->done);
    sem_destroy(&offer->done);
    if (offer->handed_back)
        offer->task.fn(offer->task.arg);
}
