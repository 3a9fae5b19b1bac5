/* The futex system call. The kernel puts a full barrier before it reads the word or its queue. */
#ifndef HARNESS_EXPLORE_CALLS_FUTEX_H
#define HARNESS_EXPLORE_CALLS_FUTEX_H

#include <stdint.h>

/* The arguments are the system call's. Returns its result, or minus an errno value. */
long futex_call(uint32_t *word, int operation, uint32_t value, uintptr_t time_or_count,
                uint32_t *other_word, uint32_t extra);

#endif
