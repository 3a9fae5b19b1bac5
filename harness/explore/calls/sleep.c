#include "explore/calls/sleep.h"

#include "explore/core/scheduler.h"
#include "explore/core/spin.h"

#include <sys/time.h>

#define YIELD_EFFORT 16

static int sleep_until(int64_t deadline)
{
    blocking_call_reached();
    step(NULL);
    thread_test_cancel();
    if (wait_is_interrupted())
        return EINTR;
    block_on(&(blocker){.deadline = deadline, .what = "the end of a sleep", .cancellable = true});
    thread_test_cancel();
    return 0;
}

int sleep_for(const struct timespec *duration, struct timespec *left)
{
    if (!timespec_is_valid(duration) || duration->tv_sec < 0)
        return EINVAL;
    int error = sleep_until(deadline_after(duration));
    if (error && left)
        *left = *duration;
    return error;
}

WRAP(int, clock_nanosleep, clockid_t clock, int flags, const struct timespec *time,
     struct timespec *left)
{
    ENTER();
    if (!(flags & TIMER_ABSTIME))
        return sleep_for(time, left);
    return timespec_is_valid(time) ? sleep_until(deadline_at(clock, time)) : EINVAL;
}

MODEL(int, nanosleep, (const struct timespec *duration, struct timespec *left),
      with_errno(sleep_for(duration, left)))
EXPORT_ALIAS(__wrap_thrd_sleep, __wrap_nanosleep);
MODEL(unsigned, sleep, (unsigned seconds),
      sleep_for(&(struct timespec){.tv_sec = seconds}, NULL) ? seconds : 0)

WRAP(int, usleep, unsigned microseconds)
{
    ENTER();
    struct timespec duration = timespec_of((int64_t)microseconds * 1000);
    return with_errno(sleep_for(&duration, NULL));
}

int yield_turn(void)
{
    step(NULL);
    scheduler_spend(YIELD_EFFORT);
    if (spin.steps_left == 0)
        give_way();
    return 0;
}

MODEL(int, sched_yield, (void), yield_turn())
EXPORT_ALIAS(__wrap_pthread_yield, __wrap_sched_yield);
EXPORT_ALIAS(__wrap_thrd_yield, __wrap_sched_yield);

static int64_t nanoseconds_on(clockid_t clock)
{
    step(NULL);
    return timeline_read(clock);
}

int read_clock(clockid_t clock, struct timespec *time)
{
    *time = timespec_of(nanoseconds_on(clock));
    return 0;
}

MODEL(int, clock_gettime, (clockid_t clock, struct timespec *time), read_clock(clock, time))
MODEL(int, timespec_get, (struct timespec * time, int base),
      read_clock(CLOCK_REALTIME, time) + base)
MODEL(clock_t, clock, (void), nanoseconds_on(CLOCK_MONOTONIC) / (SECOND / CLOCKS_PER_SEC))

WRAP(int, gettimeofday, struct timeval *time)
{
    ENTER();
    int64_t now = nanoseconds_on(CLOCK_REALTIME);
    *time = (struct timeval){now / SECOND, now % SECOND / 1000};
    return 0;
}

WRAP(time_t, time, time_t *copy)
{
    ENTER();
    time_t seconds = nanoseconds_on(CLOCK_REALTIME) / SECOND;
    if (copy)
        *copy = seconds;
    return seconds;
}

EXPORT(uint64_t, __explore_cycles, void)
{
    ENTER();
    return (uint64_t)nanoseconds_on(CLOCK_MONOTONIC);
}
