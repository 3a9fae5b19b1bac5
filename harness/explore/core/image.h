/* The child's executable, which holds the pool: its code, statics, thread-local storage and
 * constructors. The runtime is a shared library, so none of its own state is in there. */
#ifndef HARNESS_EXPLORE_CORE_IMAGE_H
#define HARNESS_EXPLORE_CORE_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct span {
    char *start;
    size_t size;
} span;

void image_inspect(void);
bool image_has_code_at(uintptr_t address);

span image_statics(void);
void image_save_statics(void);
void image_restore_statics(void);

/* The executable's thread-local variables, for the thread with this thread pointer. */
span image_locals(char *thread_pointer);
void image_reset_locals(char *thread_pointer);

/* Runs the executable's constructors, apart from `except`. */
void image_construct(void (*except)(int, char **));

#endif
