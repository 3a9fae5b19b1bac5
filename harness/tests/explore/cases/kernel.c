/* Futexes, eventfds, pipes, poll and membarrier. */
#include "case.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_uint word;
static int data;

static long futex(int operation, unsigned value, const struct timespec *time)
{
    return syscall(SYS_futex, &word, operation, value, time, NULL, 0);
}

static void set_and_wake(void)
{
    data = 1;
    atomic_store_explicit(&word, 1, memory_order_release);
    futex(FUTEX_WAKE_PRIVATE, 1, NULL);
}

static void wait_for_word(void)
{
    while (!atomic_load_explicit(&word, memory_order_acquire))
        futex(FUTEX_WAIT_PRIVATE, 0, NULL);
    assert(data == 1);
}

static void wait_on_late_value(void)
{
    while (!word)
        futex(FUTEX_WAIT_PRIVATE, word, NULL);
}

CASE(futex_wakes, PASSES) { race(wait_for_word, set_and_wake); }
CASE(futex_value_read_late, "^deadlock.*on a futex") { race(wait_on_late_value, set_and_wake); }

CASE(futex_results, PASSES)
{
    assert(futex(FUTEX_WAIT, 1, NULL) == -1 && errno == EAGAIN);
    assert(futex(FUTEX_WAKE, 1, NULL) == 0);
    while (futex(FUTEX_WAIT, 0, &(struct timespec){.tv_sec = 5}) == 0 || errno == EINTR)
        continue;
    assert(errno == ETIMEDOUT);
}

CASE(futex_with_priority, "^unchecked: .*priority inheritance") { futex(FUTEX_LOCK_PI, 0, NULL); }

static int ends[2];

static void send_data(void)
{
    data = 1;
    assert(write(ends[1], &(uint64_t){2}, sizeof(uint64_t)) == sizeof(uint64_t));
}

static uint64_t receive(void)
{
    uint64_t value = 0;
    while (read(ends[0], &value, sizeof value) < 0)
        assert(errno == EINTR);
    return value;
}

static void receive_two(void) { assert(receive() == 2 && data == 1); }
static void receive_one_and_one(void) { assert(receive() == 1 && data == 1 && receive() == 1); }

CASE(pipe_carries_data, PASSES)
{
    assert(pipe(ends) == 0);
    race(receive_two, send_data);
    close(ends[1]);
    assert(receive() == 0);
}

CASE(eventfd_counts, PASSES)
{
    ends[0] = ends[1] = eventfd(0, 0);
    race(receive_two, send_data);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    assert(eventfd_read(ends[0], &(eventfd_t){0}) == -1 && errno == EAGAIN);
}

CASE(eventfd_as_semaphore, PASSES)
{
    ends[0] = ends[1] = eventfd(0, EFD_SEMAPHORE);
    race(receive_one_and_one, send_data);
}

CASE(full_pipe_blocks, "^deadlock.*room to write")
{
    static char megabyte[1 << 20];
    assert(pipe(ends) == 0);
    while (write(ends[1], megabyte, sizeof megabyte) != 0)
        continue;
}

static void poll_then_receive(void)
{
    struct pollfd watched = {.fd = ends[0], .events = POLLIN};
    while (poll(&watched, 1, 10) <= 0)
        continue;
    fd_set set;
    FD_ZERO(&set);
    FD_SET(ends[0], &set);
    assert(watched.revents == POLLIN && select(ends[0] + 1, &set, NULL, NULL, NULL) == 1);
    assert(FD_ISSET(ends[0], &set));
    receive_two();
}

CASE(poll_sees_data, PASSES)
{
    assert(pipe2(ends, O_NONBLOCK) == 0);
    race(poll_then_receive, send_data);
}

CASE(write_after_close, "^misuse of threads: main writes to a descriptor that has been closed")
{
    ends[1] = eventfd(0, 0);
    close(ends[1]);
    send_data();
}

static bool registers(void)
{
    return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

CASE(membarrier_may_be_needed, PASSES) { assert(registers()); }

static bool has_membarrier;
static atomic_int light, heavy;
static int saw[2];

static void light_side(void)
{
    atomic_store_explicit(&light, 1, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    saw[0] = atomic_load_explicit(&heavy, memory_order_relaxed);
}

static void heavy_side(void)
{
    heavy = 1;
    if (has_membarrier)
        syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
    saw[1] = light;
}

CASE(membarrier_can_be_refused, CAN_HAPPEN ".*refuses membarrier")
{
    has_membarrier = registers();
    race(light_side, heavy_side);
    never(!saw[0] && !saw[1]);
}
