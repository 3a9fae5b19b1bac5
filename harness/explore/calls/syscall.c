/* syscall(), and membarrier, which has no other way in. */
#include "explore/calls/futex.h"
#include "explore/calls/sleep.h"
#include "explore/calls/world.h"
#include "explore/core/choice.h"
#include "explore/core/scheduler.h"
#include "explore/core/story.h"
#include "explore/memory/model.h"

#include <linux/membarrier.h>
#include <stdio.h>
#include <sys/syscall.h>

enum {
    MEMBARRIER_COMMANDS = MEMBARRIER_CMD_GLOBAL | MEMBARRIER_CMD_GLOBAL_EXPEDITED |
                          MEMBARRIER_CMD_PRIVATE_EXPEDITED |
                          MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE,
    MEMBARRIER_REGISTRATIONS = MEMBARRIER_CMD_REGISTER_GLOBAL_EXPEDITED |
                               MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED |
                               MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE
};

static bool membarrier_is_refused(void)
{
    if (!world.membarrier_asked) {
        bool refused =
            choose_below(CHOICE_MACHINE, world.membarrier == MEMBARRIER_EITHER_WAY ? 2 : 1) ||
            world.membarrier == MEMBARRIER_REFUSED;
        world.membarrier_asked = true;
        world.membarrier = refused ? MEMBARRIER_REFUSED : MEMBARRIER_GRANTED;
        if (refused)
            TELL(STORY_TURN, "finds that the kernel refuses membarrier");
    }
    return world.membarrier == MEMBARRIER_REFUSED;
}

/* A pool that takes no notice of a refusal relies on the call, and so gets its barrier. */
static long membarrier_call(int command)
{
    step(NULL);
    if (command == MEMBARRIER_CMD_QUERY)
        return membarrier_is_refused() ? -ENOSYS : MEMBARRIER_COMMANDS | MEMBARRIER_REGISTRATIONS;
    if (has_several((bit_set)command) ||
        !(command & (MEMBARRIER_COMMANDS | MEMBARRIER_REGISTRATIONS)))
        return -EINVAL;
    if (command & MEMBARRIER_REGISTRATIONS) {
        world.membarrier_registered = true;
        return membarrier_is_refused() ? -EPERM : 0;
    }
    if (command >= MEMBARRIER_CMD_PRIVATE_EXPEDITED && !world.membarrier_registered)
        return -EPERM;
    TELL(STORY_EVENT, "calls membarrier");
    model_fence_all_threads();
    return 0;
}

_Noreturn static void unmodelled_system_call(long number)
{
#define NAMED(name)                                                                                \
    {                                                                                              \
        SYS_##name, "syscall(SYS_" #name ")"                                                       \
    }
    static const struct {
        long number;
        const char *call;
    } blocking[] = {NAMED(epoll_pwait),    NAMED(mq_timedreceive), NAMED(msgrcv),
                    NAMED(ppoll),          NAMED(pselect6),        NAMED(read),
                    NAMED(recvfrom),       NAMED(rt_sigtimedwait), NAMED(semop),
                    NAMED(io_uring_enter),
#ifdef SYS_futex_waitv
                    NAMED(futex_waitv)
#endif
    };
    for (size_t i = 0; i < sizeof blocking / sizeof *blocking; i++)
        if (blocking[i].number == number)
            unmodelled(blocking[i].call);
    char call[48];
    snprintf(call, sizeof call, "syscall(%ld)", number);
    unmodelled(call);
}

static long dispatch(long number, const uintptr_t *arguments)
{
    switch (number) {
    case SYS_futex:
        return futex_call((uint32_t *)arguments[0], (int)arguments[1], (uint32_t)arguments[2],
                          arguments[3], (uint32_t *)arguments[4], (uint32_t)arguments[5]);
    case SYS_membarrier:
        return membarrier_call((int)arguments[0]);
    case SYS_gettid:
        return thread_system_id();
    case SYS_getpid:
        return PROCESS_ID;
    case SYS_getcpu:
        for (int i = 0; i < 2; i++)
            if (arguments[i])
                *(unsigned *)arguments[i] = 0;
        return 0;
    case SYS_sched_yield:
        return yield_turn();
    case SYS_nanosleep:
        return -sleep_for((struct timespec *)arguments[0], (struct timespec *)arguments[1]);
    case SYS_clock_gettime:
        return read_clock((clockid_t)arguments[0], (struct timespec *)arguments[1]);
    case SYS_getrandom:
        fill_with_random_bytes((void *)arguments[0], arguments[1]);
        return (long)arguments[1];
    case SYS_sched_setaffinity:
    case SYS_setpriority:
    case SYS_prctl:
        return 0;
    default:
        unmodelled_system_call(number);
    }
}

/* Both processors pass variadic integers as they pass named ones. */
WRAP(long, syscall, long number, uintptr_t first, uintptr_t second, uintptr_t third,
     uintptr_t fourth, uintptr_t fifth, uintptr_t sixth)
{
    ENTER();
    blocking_call_reached();
    long result = dispatch(number, (uintptr_t[]){first, second, third, fourth, fifth, sixth});
    return result < 0 ? with_errno((int)-result) : result;
}
