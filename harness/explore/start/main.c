/* The child's entry. It takes over before the pool's constructors, which belong in each schedule.
 */
#include "explore/start/start.h"

#ifdef __clang__
#define BUILT_BY_GCC false
#else
#define BUILT_BY_GCC true
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor" /* programs have the priorities from 101 */
#endif

__attribute__((constructor(100))) static void start(int argc, char **argv)
{
    explore_main(argc, argv, start, BUILT_BY_GCC);
}

int main(void) { return 1; }
