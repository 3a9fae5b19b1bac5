/* A script as text of letters, digits, '-' and '_'. */
#ifndef HARNESS_EXPLORE_SEARCH_TOKEN_H
#define HARNESS_EXPLORE_SEARCH_TOKEN_H

#include "explore/core/choice.h"

#define MAX_TOKEN_SIZE (2 + 10 * MAX_DEVIATIONS)

/* `text` has room for MAX_TOKEN_SIZE bytes. */
void token_write(const script *written, char *text);

/* False if token_write cannot have written `text`. */
bool token_read(const char *text, script *read);

#endif
