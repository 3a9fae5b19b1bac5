/* How the supervisor builds an engine's child program. Each list ends with NULL. */
#ifndef HARNESS_VERIFY_ENGINE_H
#define HARNESS_VERIFY_ENGINE_H

#include <stdbool.h>

typedef struct engine {
    const char *name;
    unsigned share; /* of a pool's budget, against the other engines' shares */

    /* For the pool, the library and the payload, after "-O1 -g -fno-omit-frame-pointer
     * -fno-optimize-sibling-calls -U_FORTIFY_SOURCE" and after the user's own flags. */
    const char *const *instrument;
    const char *const *instrument_gcc, *const *instrument_clang; /* may be NULL */

    /* The engine itself, with main: folders of runtime/src whose *.c are compiled with "-std=c11
     * -D_GNU_SOURCE -O1 -g -fno-omit-frame-pointer" and runtime/src on the include path. */
    const char *const *folders;

    /* Optional. A shared library in runtime/ that the child is linked with, by its path. Its
     * __wrap_NAME symbols count as the engine's. It calls protocol_* and reads `subject`. */
    const char *library;

    /* Optional. A header under runtime/src for -include, before each instrumented file. */
    const char *prelude;

    /* Added to "-no-pie -pthread -lm -ldl". Each __wrap_NAME that the engine defines gets its
     * --wrap=NAME, which also applies to the engine's own calls, though not to the protocol's. */
    const char *const *link;

    /* Whether it must see all synchronisation. If so, a pool that calls a prebuilt library other
     * than libc, or has fences or locked instructions in assembly, is "could not check". */
    bool needs_source;

    /* Optional. For each function of libc that the pool's code refers to: true if the engine can
     * neither model nor ignore it, which makes the pool "could not check". */
    bool (*cannot_model)(const char *function);

    /* Optional. More folders: one for a pool that has fences, and one that runs the workloads. */
    const char *fence_folder, *workload_folder;

    /* Optional. "NAME=value" for the child, which must then prove that its sanitizer reports. */
    const char *sanitizer_options;
} engine;

static inline bool engine_has_sanitizer(const engine *chosen) { return chosen->sanitizer_options; }

extern const engine stress_engine, tsan_engine, explore_engine;

/* In the order in which they run, ending with NULL. */
#define ENGINE_COUNT 3
extern const engine *const all_engines[ENGINE_COUNT + 1];

const engine *engine_named(const char *name); /* or NULL */

#endif
