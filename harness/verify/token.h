/* A replay token: ENGINE.SCENARIO.SCHEDULE, and then .POOL in base64url unless it is the user's own
 * pool with no options. */
#ifndef HARNESS_VERIFY_TOKEN_H
#define HARNESS_VERIFY_TOKEN_H

#include "verify/engine.h"

#include <glib.h>

typedef struct token {
    const engine *engine;
    char *scenario, *schedule;
    char *pool; /* "name" or "name:options"; may be NULL */
} token;

char *token_format(const token *parts);
token *token_parse(const char *text, GError **error);
void token_free(token *parts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(token, token_free)

#endif
