/* The return addresses in the child's executable on a thread's stack, by frame pointers. */
#ifndef HARNESS_EXPLORE_CORE_BACKTRACE_H
#define HARNESS_EXPLORE_CORE_BACKTRACE_H

#include "explore/core/thread.h"

#include <stddef.h>

#define MAX_FRAMES 10

typedef struct backtrace {
    size_t count;
    uintptr_t frames[MAX_FRAMES]; /* innermost first */
} backtrace;

/* `innermost` is an address to start with, or 0. A damaged stack only shortens the result. */
backtrace backtrace_from(const thread *owner, uintptr_t innermost, const void *frame);

#endif
