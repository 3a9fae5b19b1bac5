/* Between the child's executable and the runtime. */
#ifndef HARNESS_EXPLORE_START_START_H
#define HARNESS_EXPLORE_START_START_H

#include <stdbool.h>

/* Does all that the child is asked to, and ends it. `caller` is the constructor that calls it. */
_Noreturn void explore_main(int argc, char **argv, void (*caller)(int, char **), bool built_by_gcc);

#endif
