#include "explore/core/timeline.h"

#include "explore/core/outcome.h"
#include "explore/core/scheduler.h"

#define BOOT_SECONDS 1000
#define EPOCH_SECONDS 1700000000 /* CLOCK_REALTIME less CLOCK_MONOTONIC */
#define FOR_EVER_SECONDS 100000000
#define END_OF_TIME (INT64_MAX / 2)

timeline_state timeline;

void timeline_reset(void)
{
    timeline = (timeline_state){.now = BOOT_SECONDS * SECOND, .next_deadline = INT64_MAX};
}

void timeline_advance_to(int64_t time)
{
    if (time > END_OF_TIME)
        abandon("it waits for more than a century");
    if (time > timeline.now)
        timeline.now = time;
    timeline.next_deadline = INT64_MAX;
    for (bit_set rest = scheduler.timed; rest;) {
        thread *waiter = &threads.slots[take_lowest(&rest)];
        if (waiter->blocker.deadline <= timeline.now)
            wake(waiter, WAKE_TIMED_OUT);
        else if (waiter->blocker.deadline < timeline.next_deadline)
            timeline.next_deadline = waiter->blocker.deadline;
    }
}

/* From 1 us, four times longer each time, up to about a second. */
static int64_t growing_delay(unsigned times) { return 1000LL << 2 * (times < 10 ? times : 10); }

/* Sleeps end later and later while nothing happens, so that a poll every microsecond does not
 * stand between the schedule and a time-out of a minute. */
void timeline_skip_idle_time(void)
{
    bit_set waiting = scheduler.timed;
    timeline_advance_to(timeline.now);
    if (waiting && waiting == scheduler.timed)
        timeline_advance_to(timeline.next_deadline + growing_delay(timeline.idle_skips++));
}

static int64_t offset_seconds(clockid_t clock)
{
    bool is_calendar =
        clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    return is_calendar ? EPOCH_SECONDS : 0;
}

int64_t timeline_read(clockid_t clock)
{
    timeline_advance_to(timeline.now + growing_delay(current->spin.clock_reads++));
    return timeline.now + offset_seconds(clock) * SECOND;
}

bool timespec_is_valid(const struct timespec *time)
{
    return !time || (time->tv_nsec >= 0 && time->tv_nsec < SECOND);
}

int64_t deadline_at(clockid_t clock, const struct timespec *time)
{
    if (!time || time->tv_sec > offset_seconds(clock) + timeline.now / SECOND + FOR_EVER_SECONDS)
        return NO_DEADLINE;
    if (time->tv_sec <= offset_seconds(clock))
        return timeline.now;
    return (time->tv_sec - offset_seconds(clock)) * SECOND + time->tv_nsec;
}

int64_t deadline_after(const struct timespec *duration)
{
    if (!duration || duration->tv_sec > FOR_EVER_SECONDS)
        return NO_DEADLINE;
    if (duration->tv_sec < 0)
        return timeline.now;
    return timeline.now + duration->tv_sec * SECOND + duration->tv_nsec;
}
