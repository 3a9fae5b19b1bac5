/* Signals. A crash of the pool ends its schedule with a fault. A pool that stops calling the hooks,
 * in a loop of assembly or a call of libc, ends the child as "could not check". */
#ifndef HARNESS_EXPLORE_SEARCH_GUARD_H
#define HARNESS_EXPLORE_SEARCH_GUARD_H

#include <stdbool.h>

void guard_start(bool with_watchdog);

#endif
