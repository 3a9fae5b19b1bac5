/* Calls whose real answers would differ from run to run, and calls that would change the process.
 * Those have seeded answers, and these do nothing. */
#include "explore/calls/world.h"

#include "explore/core/choice.h"
#include "explore/core/story.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RANDOM_STREAMS 16

world_state world;

bool call_must_fail(engine_call call)
{
    if (LIKELY(world.until_failure[call] == 0) || --world.until_failure[call] > 0)
        return false;
    TELL(STORY_TURN, "%s", call == CALL_ALLOCATE ? "fails to allocate" : "fails to start a thread");
    return world.call_failed = true;
}

static int cpu_count(void)
{
    static const unsigned counts[] = {4, 1, 2, 8};
    if (!outcome.running)
        return (int)counts[0];
    if (!world.cpus) {
        world.cpus = counts[choose_below(CHOICE_MACHINE, sizeof counts / sizeof *counts)];
        if (world.cpus != counts[0])
            TELL(STORY_TURN, "finds that the machine has %u CPU%s", world.cpus,
                 world.cpus == 1 ? "" : "s");
    }
    return (int)world.cpus;
}

static int get_affinity(size_t size, cpu_set_t *set)
{
    CPU_ZERO_S(size, set);
    for (size_t cpu = 0; cpu < (size_t)cpu_count(); cpu++)
        CPU_SET_S(cpu, size, set);
    return 0;
}

MODEL(int, get_nprocs, (void), cpu_count())
EXPORT_ALIAS(__wrap_get_nprocs_conf, __wrap_get_nprocs);
EXPORT_ALIAS(__wrap_pb_usable_cpus, __wrap_get_nprocs);
MODEL(long, sysconf, (int name),
      name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF ? cpu_count() : sysconf(name))
MODEL(int, sched_getaffinity, (uintptr_t who, size_t size, cpu_set_t *set),
      ((void)who, get_affinity(size, set)))
EXPORT_ALIAS(__wrap_pthread_getaffinity_np, __wrap_sched_getaffinity);
MODEL(int, sched_getcpu, (void), (int)current->serial % cpu_count())
MODEL(pid_t, getpid, (void), PROCESS_ID)
MODEL(pid_t, gettid, (void), thread_system_id())

static uint64_t random_bits(void)
{
    if (!world.random)
        world.random = 1 + choose_below(CHOICE_MACHINE, RANDOM_STREAMS);
    return next_random(&world.random);
}

void fill_with_random_bytes(void *buffer, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)buffer)[i] = (uint8_t)random_bits();
}

MODEL(long, random, (void), (long)(random_bits() & RAND_MAX))
EXPORT_ALIAS(__wrap_rand, __wrap_random);
EXPORT_ALIAS(__wrap_lrand48, __wrap_random);
MODEL(double, drand48, (void), (double)(random_bits() >> 11) * 0x1p-53)
MODEL(uint32_t, arc4random, (void), (uint32_t)random_bits())
MODEL(uint32_t, arc4random_uniform, (uint32_t bound), bound ? (uint32_t)random_bits() % bound : 0)
MODEL(size_t, getrandom, (void *buffer, size_t size), (fill_with_random_bytes(buffer, size), size))
MODEL(int, getentropy, (void *buffer, size_t size), (fill_with_random_bytes(buffer, size), 0))

static int mask_signals(int how, const sigset_t *set, sigset_t *old)
{
    sigset_t before = current->blocked_signals, *blocked = &current->blocked_signals;
    if (set && how == SIG_SETMASK)
        *blocked = *set;
    else if (set && how == SIG_BLOCK)
        sigorset(blocked, &before, set);
    else if (set)
        for (int number = 1; number < NSIG; number++)
            if (sigismember(set, number) == 1)
                sigdelset(blocked, number);
    if (old)
        *old = before;
    return 0;
}

MODEL(int, pthread_sigmask, (int how, const sigset_t *set, sigset_t *old),
      mask_signals(how, set, old))
EXPORT_ALIAS(__wrap_sigprocmask, __wrap_pthread_sigmask);

WRAP(int, sigaction, int number, const struct sigaction *action, struct sigaction *old)
{
    (void)number, (void)action;
    if (old)
        *old = (struct sigaction){.sa_handler = SIG_DFL};
    return 0;
}

WRAP(int, pthread_getname_np, pthread_t named, char *name, size_t size)
{
    (void)named;
    memset(name, 0, size);
    return 0;
}

WRAP(int, pthread_getschedparam, pthread_t scheduled, int *policy, struct sched_param *parameters)
{
    (void)scheduled;
    *policy = SCHED_OTHER;
    *parameters = (struct sched_param){0};
    return 0;
}

/* Whatever the arguments, 0 means success, or SIG_DFL. */
WRAP(intptr_t, prctl, void) { return 0; }
#define IGNORED(name) EXPORT_ALIAS(__wrap_##name, __wrap_prctl)
IGNORED(signal);
IGNORED(__sysv_signal);
IGNORED(sigaltstack);
IGNORED(atexit);
IGNORED(pthread_atfork);
IGNORED(pthread_setname_np);
IGNORED(pthread_setaffinity_np);
IGNORED(pthread_setschedparam);
IGNORED(pthread_setschedprio);
IGNORED(sched_setaffinity);
IGNORED(sched_setscheduler);
IGNORED(setpriority);
IGNORED(nice);
IGNORED(mlock);
IGNORED(mlockall);
IGNORED(munlock);
