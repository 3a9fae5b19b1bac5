/* poll and select, on eventfds and pipes. With no descriptor, they are sleeps. */
#include "explore/calls/descriptor.h"
#include "explore/core/outcome.h"
#include "explore/core/scheduler.h"

#include <poll.h>
#include <sys/select.h>

static int count_ready(struct pollfd *watched, nfds_t count, const char *call)
{
    int ready = 0;
    for (struct pollfd *one = watched; one < watched + count; one++) {
        one->revents = 0;
        if (one->fd < 0)
            continue;
        if (!descriptor_is_modelled(one->fd))
            unmodelled(call);
        one->revents =
            (short)(descriptor_events(one->fd) & (one->events | POLLERR | POLLHUP | POLLNVAL));
        ready += one->revents != 0;
    }
    return ready;
}

static int poll_for(struct pollfd *watched, nfds_t count, const struct timespec *duration,
                    const char *call)
{
    blocking_call_reached();
    step(watched);
    thread_test_cancel();
    int64_t deadline = deadline_after(duration);
    int error = duration && !duration->tv_sec && !duration->tv_nsec ? ETIMEDOUT : 0;
    for (;; error = descriptors_await(deadline, "a descriptor to be ready")) {
        int ready = count_ready(watched, count, call);
        if (ready || error == ETIMEDOUT)
            return ready;
        if (error)
            return with_errno(error);
    }
}

#define ON_OTHER_DESCRIPTORS ", on anything but a pipe or an eventfd"

MODEL(int, ppoll, (struct pollfd * watched, nfds_t count, const struct timespec *duration),
      poll_for(watched, count, duration, "ppoll" ON_OTHER_DESCRIPTORS))

WRAP(int, poll, struct pollfd *watched, nfds_t count, int milliseconds)
{
    ENTER();
    struct timespec duration = timespec_of((int64_t)milliseconds * 1000000);
    return poll_for(watched, count, milliseconds < 0 ? NULL : &duration,
                    "poll" ON_OTHER_DESCRIPTORS);
}

static int select_for(int limit, fd_set *const sets[3], const struct timespec *duration)
{
    static const short wanted[3] = {POLLIN, POLLOUT, POLLPRI};
    static const short sufficient[3] = {POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI};
    struct pollfd watched[3 * FD_SETSIZE];
    nfds_t count = 0;
    for (int kind = 0; kind < 3; kind++)
        for (int number = 0; sets[kind] && number < limit && number < FD_SETSIZE; number++)
            if (FD_ISSET(number, sets[kind]))
                watched[count++] = (struct pollfd){number, wanted[kind], 0};
    if (poll_for(watched, count, duration, "select" ON_OTHER_DESCRIPTORS) < 0)
        return -1;

    int ready = 0;
    for (const struct pollfd *one = watched; one < watched + count; one++) {
        int kind = one->events == POLLIN ? 0 : one->events == POLLOUT ? 1 : 2;
        if (one->revents & POLLNVAL)
            return with_errno(EBADF);
        if (one->revents & sufficient[kind])
            ready++;
        else if (sets[kind])
            FD_CLR(one->fd, sets[kind]);
    }
    return ready;
}

MODEL(int, pselect,
      (int limit, fd_set *reads, fd_set *writes, fd_set *errors, const struct timespec *duration),
      select_for(limit, (fd_set *[]){reads, writes, errors}, duration))

WRAP(int, select, int limit, fd_set *reads, fd_set *writes, fd_set *errors, struct timeval *time)
{
    ENTER();
    struct timespec duration = {time ? time->tv_sec : 0, time ? time->tv_usec * 1000 : 0};
    return select_for(limit, (fd_set *[]){reads, writes, errors}, time ? &duration : NULL);
}
