#include "explore/core/outcome.h"

#include "explore/core/machine.h"
#include "explore/memory/volatile.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#define FORMAT_INTO(buffer, format)                                                                \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(buffer, sizeof(buffer), format, arguments);                                      \
        va_end(arguments);                                                                         \
    } while (0)

outcome_state outcome;

static fiber driver;

void outcome_run(thread *first)
{
    driver.thread_pointer = machine_thread_pointer();
    outcome.awaiting_leftovers = outcome.endless = false;
    outcome.waiver = 0;
    outcome.culprit = NULL;
    outcome.running = true;
    current = first;
    fiber_switch(&driver, &first->fiber);
}

_Noreturn static void finish(verdict reached)
{
    volatile_settle();
    outcome.running = false;
    outcome.verdict = reached;
    threads.alone = true;
    fiber_switch(&current->fiber, &driver);
    __builtin_unreachable();
}

void pass(void) { finish(VERDICT_PASSED); }

_Noreturn static void finish_with_fault(finding_kind kind)
{
    if (!outcome.running)
        protocol_unchecked(outcome.message);
    outcome.kind = kind;
    if (outcome.trap)
        raise(SIGTRAP);
    finish(VERDICT_FAULT);
}

void fault_at(finding_kind kind, const backtrace *frames, const char *message)
{
    snprintf(outcome.message, sizeof outcome.message, "%s", message);
    outcome.culprit = current;
    outcome.culprit_frames = *frames;
    finish_with_fault(kind);
}

void fault(finding_kind kind, const char *format, ...)
{
    char message[sizeof outcome.message];
    FORMAT_INTO(message, format);
    backtrace frames = backtrace_from(current, 0, __builtin_frame_address(0));
    fault_at(kind, &frames, message);
}

void fault_of_all(finding_kind kind, const char *format, ...)
{
    FORMAT_INTO(outcome.message, format);
    outcome.endless = kind == FINDING_LIVELOCK;
    if (outcome.awaiting_leftovers) {
        kind = FINDING_LEAK;
        snprintf(outcome.message, sizeof outcome.message,
                 "a thread of the pool never ends, although the pool has been destroyed");
    }
    finish_with_fault(kind);
}

void abandon(const char *format, ...)
{
    FORMAT_INTO(outcome.message, format);
    if (!outcome.running)
        protocol_unchecked(outcome.message);
    finish(VERDICT_ABANDONED);
}

void unmodelled(const char *call)
{
    char cause[200];
    snprintf(cause, sizeof cause, "explore has no model of %s, which is called at @0x%" PRIxPTR,
             call, current->site);
    outcome.running = false;
    threads.alone = true;
    protocol_unchecked(cause);
}
