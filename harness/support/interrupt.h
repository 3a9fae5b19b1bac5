/* Ctrl-C as a request to stop. By default it ends the program at once, and its children too. */
#ifndef HARNESS_SUPPORT_INTERRUPT_H
#define HARNESS_SUPPORT_INTERRUPT_H

#include <stdbool.h>

/* From now on the first SIGINT, SIGTERM or SIGHUP only ends the running children, as
 * CHILD_INTERRUPTED, so that the command can save what it has. Children started later run as usual.
 * Another, two seconds or more later, ends the program. */
void interrupt_defer(void);

bool interrupted(void);

/* Dies by the deferred signal, if one came, as shells expect. */
void interrupt_deliver(void);

#endif
