/* Between `verify` and an engine's child program: arguments in, records out. Needs libc alone.
 *
 * The child is linked without PIE, so an address means the same to the supervisor, which turns it
 * into a file and a line. Every address is a return address. The calls below allocate nothing, take
 * no lock, and only make system calls, so a signal handler may use them. */
#ifndef HARNESS_VERIFY_PROTOCOL_H
#define HARNESS_VERIFY_PROTOCOL_H

#include "verify/scenario.h"

#define PROTOCOL_MAX_SCENARIOS 64
#define PROTOCOL_MAX_FRAMES 16

/* The kind, and its name in reports. */
#define FINDING_KINDS(X)                                                                           \
    X(FINDING_BROKEN_PROMISE, "broken promise")                                                    \
    X(FINDING_DEADLOCK, "deadlock")                                                                \
    X(FINDING_LIVELOCK, "livelock")                                                                \
    X(FINDING_DATA_RACE, "data race")                                                              \
    X(FINDING_MEMORY, "memory error")                                                              \
    X(FINDING_MISUSE, "misuse of threads")                                                         \
    X(FINDING_LEAK, "leak")                                                                        \
    X(FINDING_CRASH, "crash")

#define FINDING_KIND_ENUM(kind, name) kind,
typedef enum finding_kind { FINDING_KINDS(FINDING_KIND_ENUM) } finding_kind;

typedef struct protocol_request {
    /* What applies to this pool and engine, simplest first. Run each at least once, whatever the
     * limits say. A replay has just one. */
    const scenario *scenarios[PROTOCOL_MAX_SCENARIOS];
    size_t scenario_count;
    uint64_t seed;        /* already differs between parts */
    unsigned part, parts; /* children that check this pool side by side; part < parts */
    uint64_t time_ms;     /* of wall time for this child; 0: no limit */
    uint64_t schedules;   /* for this child, over all scenarios; 0: no limit */
    const char *replay;   /* NULL, or a schedule that protocol_finding gave: run only that */
    bool trap;            /* a debugger is attached: raise SIGTRAP at the fault */
    bool weak_memory;     /* false: sequentially consistent schedules only */
} protocol_request;

/* Reads the arguments, sets `subject`, and reports the pool and the scenarios that are skipped.
 * `offers` is the engine's NEEDS_ flags. It calls the (instrumented) library. It exits where there
 * is nothing to run: on bad options, or when the supervisor only asks what the pool is. */
const protocol_request *protocol_begin(int argc, char **argv, unsigned offers);

/* Optional. If the child dies before the next record of this kind, that is a crash of this run. */
void protocol_running(const scenario *scene, const char *schedule);

/* A sign of life. The supervisor kills a child that writes no record for 60 s: could not check. */
void protocol_alive(void);

/* Coverage; counts add up over records. Every schedule with up to `bound` pre-emptions has been
 * run, or -1. The supervisor keeps the highest bound of any part, so one part does a whole search.
 * Send it before a finding too, where that is easy. */
void protocol_covered(const scenario *scene, uint64_t schedules, int bound);

/* The pool made the blocking call (a wait on a condition, semaphore, barrier or futex, a read, a
 * poll, a sleep) that returns here. The supervisor lists the pool's other such calls. */
void protocol_reached(uintptr_t address);

/* Starts the one finding of this child. `schedule` is made of letters, digits, '-' and '_'. A
 * `waiver` of 0 means the scenario's own. In any text, here and below, "@0x1234" stands for that
 * address's "file:line", and "&0x1234" for the name of the static variable there, or the number. */
void protocol_finding(finding_kind kind, const scenario *scene, unsigned waiver,
                      const char *schedule, const char *message);

/* Parts of the finding. `frames` go from the innermost outwards, and may be none; the supervisor
 * shows those in the pool's code. `thread` is a name, such as "main" or "worker 2". */
void protocol_thread(const char *thread, const char *state, const uintptr_t *frames, size_t count);
void protocol_step(const char *thread, const char *action, const uintptr_t *frames, size_t count);
void protocol_remark(const char *text); /* with no finding, a remark on the pass */

/* Could not check, and why. It may follow coverage. A bad `replay` is protocol_refuse instead. */
_Noreturn void protocol_unchecked(const char *cause);
_Noreturn void protocol_refuse(const char *cause);

/* Ends the child, after a finding too, without running exit handlers. */
_Noreturn void protocol_end(void);

#endif
