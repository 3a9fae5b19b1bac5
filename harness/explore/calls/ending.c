/* Calls that would end the process, and calls that reach outside the model. */
#include "explore/core/export.h"
#include "explore/core/outcome.h"

WRAP(void, exit, int status)
{
    fault(FINDING_CRASH, "%s ends the process with status %d", thread_name(current), status);
}
EXPORT_ALIAS(__wrap__exit, __wrap_exit);
EXPORT_ALIAS(__wrap__Exit, __wrap_exit);
EXPORT_ALIAS(__wrap_quick_exit, __wrap_exit);
EXPORT_ALIAS(__wrap_err, __wrap_exit);
EXPORT_ALIAS(__wrap_errx, __wrap_exit);

WRAP(void, abort, void) { fault(FINDING_CRASH, "%s calls abort", thread_name(current)); }

WRAP(void, __assert_fail, const char *condition)
{
    fault(FINDING_CRASH, "%s fails the assertion `%s`", thread_name(current), condition);
}

/* These do not block, so they matter only if they are reached. engine.c lists those that do. */
#define UNMODELLED(name) MODEL(int, name, (void), (unmodelled(#name), 0))
UNMODELLED(alarm)
UNMODELLED(clone)
UNMODELLED(dup)
UNMODELLED(dup2)
UNMODELLED(fdopen)
UNMODELLED(fork)
UNMODELLED(kill)
UNMODELLED(mremap)
UNMODELLED(pthread_getattr_np)
UNMODELLED(pthread_getcpuclockid)
UNMODELLED(pthread_sigqueue)
UNMODELLED(raise)
UNMODELLED(sem_open)
UNMODELLED(setcontext)
UNMODELLED(setitimer)
UNMODELLED(sigqueue)
UNMODELLED(swapcontext)
UNMODELLED(tgkill)
UNMODELLED(timer_create)
