/* One question to the child program, poolbench-sample. */
#ifndef HARNESS_MEASURE_REQUEST_H
#define HARNESS_MEASURE_REQUEST_H

#include "measure/sampler.h"
#include "support/child.h"

typedef struct reply {
    json_t *answer; /* NULL if the child gave none */
    char *problem;  /* then what happened to it, with its last words */
    bool started;
    child_end end;
    int code; /* as in child_result */
} reply;

void reply_clear(reply *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reply, reply_clear)

/* `mode` is "describe", "room", "sample", "observe", "timeline" or "audit". A NULL `plugin` is a
 * built-in design. */
json_t *request_new(const char *mode, const char *pool, const char *plugin, const char *options,
                    unsigned workers);

/* The times to warm up and to measure are not read from `how`: put them in the request. */
reply request_send(const json_t *request, const sampling *how);

/* choice.plugin as a path to open. */
char *plugin_path(const char *plugin);

#endif
