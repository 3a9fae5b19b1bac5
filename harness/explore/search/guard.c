#include "explore/search/guard.h"

#include "explore/core/image.h"
#include "explore/core/machine.h"
#include "explore/core/outcome.h"
#include "explore/core/region.h"
#include "explore/core/scheduler.h"
#include "explore/core/spin.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>

#define HANDLER_STACK_SIZE ((size_t)256 << 10)
#define SILENT_SECONDS 5

/* The supervisor takes every address for a return address, which is just after its instruction. */
static backtrace interrupted_frames(const void *context)
{
    return backtrace_from(current, machine_signal_address(context) + 1,
                          machine_signal_frame(context));
}

static const char *kind_of_pointer(const siginfo_t *info)
{
    uintptr_t address = (uintptr_t)info->si_addr;
    /* For an address that cannot exist, x86-64 gives this code and no address. */
    if (info->si_code == SI_KERNEL || address >> 48)
        return ", through a wild pointer (was it read from memory that nothing had written?)";
    return address < LARGEST_PAGE ? ", through a null pointer" : "";
}

static void on_crash(int number, siginfo_t *info, void *context)
{
    char message[200];
    snprintf(message, sizeof message, "%s crashes: %s%s", thread_name(current), sigdescr_np(number),
             number == SIGSEGV ? kind_of_pointer(info) : "");
    backtrace frames = interrupted_frames(context);
    fault_at(FINDING_CRASH, &frames, message);
}

_Noreturn static void give_up(const void *context)
{
    char cause[256];
    Dl_info place = {0};
    uintptr_t address = machine_signal_address(context);
    if (image_has_code_at(address))
        snprintf(cause, sizeof cause,
                 "the pool stayed for %d s at @0x%" PRIxPTR ", in a loop with no operation that "
                 "explore can see (assembly, or a plain flag that the compiler reads only once)",
                 SILENT_SECONDS, address + 1);
    else
        snprintf(cause, sizeof cause,
                 "the pool stayed for %d s in %s, of which explore has no model", SILENT_SECONDS,
                 dladdr((void *)address, &place) && place.dli_sname ? place.dli_sname
                                                                    : "a library");
    protocol_unchecked(cause);
}

/* It counts its own calls, so a process that was stopped or starved is not taken for stuck. */
static void on_second(int number, siginfo_t *info, void *context)
{
    static uint64_t last_pulse;
    static unsigned silent;
    (void)number, (void)info;
    uint64_t pulse = scheduler.effort + (spin.stint << 32) - spin.steps_left;
    silent = outcome.running && pulse == last_pulse ? silent + 1 : 0;
    last_pulse = pulse;
    if (silent == SILENT_SECONDS)
        give_up(context);
    protocol_alive();
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *), int flags)
{
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | flags};
    sigaction(number, &action, NULL);
}

void guard_start(bool with_watchdog)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    stack_t stack = {.ss_sp = region_reserve(0, HANDLER_STACK_SIZE), .ss_size = HANDLER_STACK_SIZE};
    sigaltstack(&stack, NULL);
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        handle(crashes[i], on_crash, SA_NODEFER); /* it never returns to unblock the signal */
    if (!with_watchdog)
        return;
    handle(SIGTRAP, on_crash, SA_NODEFER); /* __builtin_trap on AArch64 */
    handle(SIGALRM, on_second, SA_RESTART);
    setitimer(ITIMER_REAL, &(struct itimerval){{.tv_sec = 1}, {.tv_sec = 1}}, NULL);
}
