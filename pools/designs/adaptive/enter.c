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

void pb__adaptive_enter(void *self, pb_task_fn root, void *arg)
{
    pb__adaptive *pool = self;
    unsigned seat;
    if (pb__crew_refuses(&pool->scheduler.crew))
        root(arg);
    else if (pool->lends_seats && pb__parking_borrow(&pool->scheduler.parking, &seat))
        run_in_seat(pool, seat, root, arg);
    else
        pb__enter_as_task(pb__adaptive_submit, pool, (pb__task){root, arg});
}
