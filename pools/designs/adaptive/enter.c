/* An outside thread that enters `adaptive` takes the seat of a parked worker, which saves waking
 * one and sleeping itself. */
#include "core/pool.h"
#include "designs/adaptive/adaptive.h"

static void run_in_seat(pb__adaptive *pool, unsigned seat, pb_task_fn root, void *arg)
{
    pb__scheduler *scheduler = &pool->scheduler;
    pb__place outer = pb__here;
    pb__activity_begin(&scheduler->activity);
    pb__here = (pb__place){pool, &pool->workers[seat]};
    pb__set_saturated(&pb__forks_saturated, NULL);
    root(arg);
    pb__set_saturated(&pb__forks_saturated, NULL);
    pb__here = outer;
    pb__split_deque_share_all(&pool->workers[seat].deque);
    pb__parking_give_back(&scheduler->parking, seat);
    pb__activity_end(&scheduler->activity);
}

static void run_as_task(pb__adaptive *pool, pb_task_fn root, void *arg)
{
    /* A seat costs its worker a sleep and a wake-up, which a shorter root does not repay. */
    enum { WORTH_A_SEAT_NS = 4000 };
    int64_t start = pb__now_ns();
    pb__enter_as_task(pb__adaptive_submit, pool, (pb__task){root, arg});
    if (pool->lends_seats && pb__now_ns() - start > WORTH_A_SEAT_NS)
        pb__parking_want_place(&pool->scheduler.parking);
}

void pb__adaptive_enter(void *self, pb_task_fn root, void *arg)
{
    pb__adaptive *pool = self;
    unsigned seat;
    if (pb__crew_refuses(&pool->scheduler.crew))
        root(arg);
    else if (pool->lends_seats && pb__parking_borrow(&pool->scheduler.parking, &seat))
        run_in_seat(pool, seat, root, arg);
    else
        run_as_task(pool, root, arg);
}
