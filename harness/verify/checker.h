/* Runs the engines' children over one pool. */
#ifndef HARNESS_VERIFY_CHECKER_H
#define HARNESS_VERIFY_CHECKER_H

#include "verify/build.h"
#include "verify/transcript.h"

typedef enum pool_origin { POOL_BUILT_IN, POOL_OWN, POOL_PLUGIN } pool_origin;

typedef struct target {
    pool_origin origin;
    char *name, *options; /* the latter may be empty */
    char *plugin;
    GPtrArray *builds; /* one for each engine that is to run, in order */
    pool_facts *facts;
} target;

void target_free(target *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(target, target_free)

typedef struct check_settings {
    double seconds;    /* for a pool; 0: no limit */
    guint64 schedules; /* for each engine; 0: no limit */
    guint64 seed;
    unsigned jobs;
    const char *scenarios; /* names between commas, or NULL for all */
    const char *replay;    /* a schedule, or NULL */
    gboolean no_waivers, sequential;
    gboolean blames_earliest; /* after a finding, looks for it in more basic scenarios */
    /* Optional. `fraction` is of this pool's work. */
    void (*on_progress)(void *context, double fraction, const char *engine_name);
    void *context;
} check_settings;

/* Unless the build's sanitizer reports a deliberate fault, marks the build as unable to check. */
gboolean prove_sanitizer(build *built, GError **error);

/* Asks a child for the pool's facts, which stay empty if no engine can start. A descriptor or
 * options that the library refuses are bad input. */
gboolean describe_target(target *pool, GError **error);

pool_result *check_target(const target *pool, const check_settings *settings, GError **error);

/* Replaces this process with gdb on the pool's first build. Returns only on failure. */
gboolean debug_target(const target *pool, const check_settings *settings, GError **error);

#endif
