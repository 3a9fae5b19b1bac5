#include "explore/calls/descriptor.h"

#include "explore/core/region.h"
#include "explore/core/scheduler.h"
#include "explore/core/story.h"
#include "explore/memory/shadow.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIRST_DESCRIPTOR 700 /* low enough for select */
#define MAX_DESCRIPTORS 256
#define PIPE_CAPACITY 65536
#define MAX_COUNTER (UINT64_MAX - 1)

typedef enum descriptor_kind { EVENT_COUNTER, READ_END, WRITE_END } descriptor_kind;

/* A pipe is its read end and, under the next number, its write end. The first holds its state. */
typedef struct descriptor {
    descriptor_kind kind;
    bool closed, never_blocks, one_at_a_time;
    uint64_t level; /* an eventfd's counter, or the bytes in a pipe */
    uint64_t bytes_read;
    vector_clock clock; /* the kernel's lock orders each access after the one before */
} descriptor;

static struct {
    descriptor all[MAX_DESCRIPTORS];
    char (*buffers)[PIPE_CAPACITY];
    int count;
} table;

void descriptors_reserve(void)
{
    table.buffers = region_reserve(0, (size_t)MAX_DESCRIPTORS * PIPE_CAPACITY);
}

void descriptors_reset(void) { table.count = 0; }

bool descriptor_is_modelled(int number)
{
    return number >= FIRST_DESCRIPTOR && number < FIRST_DESCRIPTOR + table.count;
}

static descriptor *descriptor_at(int number) { return &table.all[number - FIRST_DESCRIPTOR]; }

static int open_descriptor(descriptor_kind kind, int flags)
{
    if (table.count == MAX_DESCRIPTORS)
        abandon("it opens more than %d descriptors", MAX_DESCRIPTORS);
    descriptor *opened = &table.all[table.count];
    memset(opened, 0, offsetof(descriptor, clock.chunks));
    opened->kind = kind;
    opened->never_blocks = flags & O_NONBLOCK;
    return FIRST_DESCRIPTOR + table.count++;
}

static descriptor *state_of(descriptor *end) { return end->kind == WRITE_END ? end - 1 : end; }

static short events_of(const descriptor *end)
{
    if (end->closed)
        return POLLNVAL;
    if (end->kind == EVENT_COUNTER)
        return (short)((end->level ? POLLIN : 0) | (end->level < MAX_COUNTER ? POLLOUT : 0));
    if (end->kind == READ_END)
        return (short)((end->level ? POLLIN : 0) | (end[1].closed ? POLLHUP : 0));
    return (short)((end[-1].level + PIPE_BUF <= PIPE_CAPACITY ? POLLOUT : 0) |
                   (end[-1].closed ? POLLERR : 0));
}

short descriptor_events(int number)
{
    acquire_from(&state_of(descriptor_at(number))->clock);
    return events_of(descriptor_at(number));
}

int descriptors_await(int64_t deadline, const char *what)
{
    if (wait_is_interrupted())
        return EINTR;
    wake_cause cause = block_on(
        &(blocker){.object = &table, .deadline = deadline, .what = what, .cancellable = true});
    thread_test_cancel();
    return cause == WAKE_TIMED_OUT ? ETIMEDOUT : 0;
}

static void publish_change(descriptor *state)
{
    acquire_from(&state->clock);
    release_to(&state->clock);
    wake_all(&table);
}

/* Takes a step. In a real process the number might by now be another file's. */
static descriptor *use(int number, const char *verb)
{
    descriptor *end = descriptor_at(number);
    step(end);
    thread_test_cancel();
    if (end->closed)
        fault(FINDING_MISUSE, "%s %s a descriptor that has been closed", thread_name(current),
              verb);
    return end;
}

static size_t take_from(descriptor *state, char *buffer, size_t size)
{
    if (state->kind == EVENT_COUNTER) {
        uint64_t value = state->one_at_a_time ? 1 : state->level;
        state->level -= value;
        memcpy(buffer, &value, sizeof value);
        return sizeof value;
    }
    size = size < state->level ? size : state->level;
    for (size_t i = 0; i < size; i++)
        buffer[i] = table.buffers[state - table.all][state->bytes_read++ % PIPE_CAPACITY];
    state->level -= size;
    return size;
}

static ssize_t read_modelled(int number, void *buffer, size_t size)
{
    descriptor *end = use(number, "reads");
    if (end->kind == WRITE_END || (end->kind == EVENT_COUNTER && size < sizeof(uint64_t)))
        return with_errno(end->kind == WRITE_END ? EBADF : EINVAL);
    while (end->level == 0 && !(end->kind == READ_END && end[1].closed)) {
        int error = end->never_blocks ? EAGAIN : descriptors_await(NO_DEADLINE, "data to read");
        if (error)
            return with_errno(error);
    }
    publish_change(end);
    size = take_from(end, buffer, size);
    if (size > 0)
        shadow_access((uintptr_t)buffer, size, ACCESS_WRITE, current->site);
    TELL(STORY_EVENT, "reads %zu bytes from descriptor %d", size, number);
    return (ssize_t)size;
}

/* Waits until `amount` more fits under `capacity`. Returns 0 or an errno value. */
static int await_room(descriptor *end, uint64_t amount, uint64_t capacity)
{
    const descriptor *state = state_of(end);
    for (int error = 0;; error = descriptors_await(NO_DEADLINE, "room to write")) {
        if (end->kind == WRITE_END && state->closed)
            return EPIPE;
        if (error || amount <= capacity - state->level)
            return error;
        if (end->never_blocks)
            return EAGAIN;
    }
}

static ssize_t add_to_counter(descriptor *counter, const void *buffer, size_t size)
{
    uint64_t value = UINT64_MAX;
    if (size >= sizeof value)
        memcpy(&value, buffer, sizeof value);
    int error = value > MAX_COUNTER ? EINVAL : await_room(counter, value, MAX_COUNTER);
    if (error)
        return with_errno(error);
    counter->level += value;
    publish_change(counter);
    return sizeof value;
}

/* Up to PIPE_BUF bytes go in at once or not at all. */
static ssize_t add_to_pipe(descriptor *end, const char *buffer, size_t size)
{
    descriptor *state = state_of(end);
    char *ring = table.buffers[state - table.all];
    for (size_t done = 0; done < size;) {
        size_t part = size - done < PIPE_BUF ? size - done : PIPE_BUF;
        int error = await_room(end, part, PIPE_CAPACITY);
        if (error)
            return done ? (ssize_t)done : with_errno(error);
        while (part-- > 0)
            ring[(state->bytes_read + state->level++) % PIPE_CAPACITY] = buffer[done++];
        publish_change(state);
    }
    return (ssize_t)size;
}

static ssize_t write_modelled(int number, const void *buffer, size_t size)
{
    descriptor *end = use(number, "writes to");
    if (end->kind == READ_END)
        return with_errno(EBADF);
    if (size > 0)
        shadow_access((uintptr_t)buffer, size, ACCESS_READ, current->site);
    TELL(STORY_EVENT, "writes %zu bytes to descriptor %d", size, number);
    return end->kind == WRITE_END ? add_to_pipe(end, buffer, size)
                                  : add_to_counter(end, buffer, size);
}

/* Files, and devices such as /dev/urandom, never wait for another thread. */
static bool may_block(int number)
{
    struct stat status;
    return number > STDERR_FILENO && fstat(number, &status) == 0 && !S_ISREG(status.st_mode) &&
           !S_ISCHR(status.st_mode);
}

static ssize_t read_any(int number, void *buffer, size_t size)
{
    blocking_call_reached();
    if (descriptor_is_modelled(number))
        return read_modelled(number, buffer, size);
    if (may_block(number))
        unmodelled("read, from anything but a file, a pipe or an eventfd");
    return read(number, buffer, size);
}

static ssize_t write_any(int number, const void *buffer, size_t size)
{
    if (descriptor_is_modelled(number))
        return write_modelled(number, buffer, size);
    if (may_block(number))
        unmodelled("write, to anything but a file, a pipe or an eventfd (and so of its read)");
    return write(number, buffer, size);
}

MODEL(ssize_t, read, (int number, void *buffer, size_t size), read_any(number, buffer, size))
MODEL(ssize_t, write, (int number, const void *buffer, size_t size),
      write_any(number, buffer, size))
MODEL(int, eventfd_read, (int number, uint64_t *value),
      read_any(number, value, sizeof *value) < 0 ? -1 : 0)
MODEL(int, eventfd_write, (int number, uint64_t value),
      write_any(number, &value, sizeof value) < 0 ? -1 : 0)

WRAP(int, eventfd, unsigned value, int flags)
{
    int number = open_descriptor(EVENT_COUNTER, flags);
    descriptor_at(number)->level = value;
    descriptor_at(number)->one_at_a_time = flags & EFD_SEMAPHORE;
    return number;
}

WRAP(int, pipe2, int *ends, int flags)
{
    ends[0] = open_descriptor(READ_END, flags);
    ends[1] = open_descriptor(WRITE_END, flags);
    return 0;
}

WRAP(int, pipe, int *ends) { return __wrap_pipe2(ends, 0); }

WRAP(int, close, int number)
{
    ENTER();
    if (!descriptor_is_modelled(number))
        return number <= STDERR_FILENO ? 0 : close(number);
    descriptor *end = use(number, "closes");
    TELL(STORY_EVENT, "closes descriptor %d", number);
    end->closed = true;
    publish_change(state_of(end));
    return 0;
}

WRAP(int, fcntl, int number, int command, intptr_t argument)
{
    ENTER();
    if (!descriptor_is_modelled(number))
        return fcntl(number, command, argument);
    descriptor *end = descriptor_at(number);
    if (command == F_SETFL)
        end->never_blocks = argument & O_NONBLOCK;
    else if (command == F_GETFL)
        return end->never_blocks ? O_NONBLOCK : 0;
    else if (command == F_GETPIPE_SZ || (command == F_SETPIPE_SZ && argument <= PIPE_CAPACITY))
        return PIPE_CAPACITY;
    else if (command != F_GETFD && command != F_SETFD)
        unmodelled("this command of fcntl");
    return 0;
}
EXPORT_ALIAS(__wrap_fcntl64, __wrap_fcntl);

WRAP(int, ioctl, int number, unsigned long request, int *argument)
{
    ENTER();
    if (!descriptor_is_modelled(number))
        return ioctl(number, request, argument);
    descriptor *end = use(number, "controls");
    if (request == FIONBIO)
        end->never_blocks = *argument;
    else if (request == FIONREAD)
        *argument = (int)state_of(end)->level;
    else if (request != FIOCLEX)
        unmodelled("this request of ioctl");
    return 0;
}
