/* Supervised child processes. Each has its own process group, which is killed when the child ends
 * and when the supervisor dies, by kill -9 too. For use by one thread. */
#ifndef HARNESS_SUPPORT_CHILD_H
#define HARNESS_SUPPORT_CHILD_H

#include "support/child_protocol.h"
#include "support/error.h"

#include <stdbool.h>

#define CHILD_OUTPUT_LIMIT (8 << 20)   /* bytes kept of each of stdout and stderr */
#define CHILD_REPORT_LIMIT (512 << 20) /* bytes kept of the report */

/* Zero is the default for every field but argv. */
typedef struct child_spec {
    const char *const *argv;        /* argv[0] is looked up in PATH unless it has a slash */
    const char *const *environment; /* "NAME=value" on top of ours, ending with NULL */
    const char *directory;
    const char *input; /* all of its standard input */
    /* Ends a child that has shown no progress (see child_protocol.h) for this long. */
    double stall_seconds;
    /* Ends a child that has run for this long. With stall_seconds, only at its next progress, so
     * that a late hang is still CHILD_STALLED. Time that we spend suspended counts for neither. */
    double limit_seconds;
} child_spec;

typedef enum child_end {
    CHILD_EXITED,     /* `code` is its exit status */
    CHILD_SIGNALLED,  /* `code` is the signal */
    CHILD_STALLED,    /* stall_seconds passed with no progress */
    CHILD_OVER_LIMIT, /* limit_seconds passed */
    CHILD_INTERRUPTED /* see interrupt.h */
} child_end;

typedef struct child_result {
    child_end end;
    int code;
    double seconds;
    GString *out, *err, *report; /* never NULL; not always valid UTF-8 */
} child_result;

void child_result_free(child_result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(child_result, child_result_free)

/* Runs one child to its end. NULL, with EXIT_UNCHECKED, only if it could not be started. */
child_result *child_run(const child_spec *spec, GError **error);

bool child_succeeded(const child_result *result);

/* "exited with status 1", "was killed by SIGSEGV (Segmentation fault)" and so on. */
char *child_end_text(const child_result *result);

/* Several children at once. Freeing the set kills those that still run. */
typedef struct child_set child_set;

child_set *child_set_new(void);
void child_set_free(child_set *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(child_set, child_set_free)

/* `spec` is needed only during the call. `tag` comes back from child_set_wait. */
gboolean child_set_start(child_set *set, const child_spec *spec, void *tag, GError **error);
unsigned child_set_running(const child_set *set);

/* The next child to end, and its tag if `tag` is not NULL. NULL if none runs, or if none ended
 * within `seconds`, which may be INFINITY. */
child_result *child_set_wait(child_set *set, double seconds, void **tag);

#endif
