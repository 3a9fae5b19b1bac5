/* Task groups: a list of offers, which a waiter inside the pool claims back. */
#include "core/pool.h"

struct pb_group {
    pb__board *board;
    _Atomic(pb__offer *) newest;
};

static unsigned thread_number(void)
{
    static atomic_uint numbered; /* relaxed, pairing with nothing: only to tell threads apart */
    static PB__THREAD_LOCAL unsigned number;
    if (!number)
        number = atomic_fetch_add_explicit(&numbered, 1, memory_order_relaxed) + 1;
    return number;
}

pb_status pb_group_create(pb_group **group, pb_pool *pool)
{
    *group = malloc(sizeof **group);
    if (!*group)
        return PB_NO_MEMORY;
    **group = (pb_group){.board = &pool->groups[thread_number() % PB__GROUP_BOARDS]};
    return PB_OK;
}

pb_status pb_group_submit(pb_group *group, pb_task_fn fn, void *arg)
{
    pb__offer *offer = malloc(sizeof *offer);
    pb_status status =
        offer ? pb__offer_post(group->board, offer, (pb__task){fn, arg}, false) : PB_NO_MEMORY;
    if (status != PB_OK) {
        free(offer);
        return status;
    }
    /* Release pairs with the acquire in pb_group_wait. */
    offer->next = atomic_load_explicit(&group->newest, memory_order_relaxed);
    while (!atomic_compare_exchange_weak_explicit(&group->newest, &offer->next, offer,
                                                  memory_order_release, memory_order_relaxed)) {
    }
    return PB_OK;
}

void pb_group_wait(pb_group *group)
{
    /* An outside waiter that ran tasks would be one thread more than the pool has workers. */
    bool helps = !pb__known_outside(group->board->pool);
    pb__offer *elsewhere = NULL;
    for (;;) {
        /* Acquire pairs with the release in pb_group_submit. */
        pb__offer *offer = atomic_exchange_explicit(&group->newest, NULL, memory_order_acquire);
        if (!offer && !elsewhere)
            return;
        if (!offer) {
            pb__offer *running = elsewhere;
            elsewhere = running->next;
            pb__offer_await(running);
            free(running);
        }
        for (pb__offer *next; offer; offer = next) {
            next = offer->next;
            if (helps && pb__offer_run_here(group->board, offer)) {
                free(offer);
            } else {
                offer->next = elsewhere;
                elsewhere = offer;
            }
        }
    }
}

void pb_group_destroy(pb_group *group)
{
    if (!group)
        return;
    pb_group_wait(group);
    free(group);
}
