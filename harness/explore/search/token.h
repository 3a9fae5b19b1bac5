/* A script as text of letters, digits, '-' and '_'. */
#ifndef HARNESS_EXPLORE_SEARCH_TOKEN_H
#define HARNESS_EXPLORE_SEARCH_TOKEN_H

#include "explore/core/choice.h"

#define MAX_TOKEN_SIZE (2 + 10 * MAX_DEVIATIONS)

/* `text` has room for MAX_TOKEN_SIZE bytes. */
void token_write(const script *written, char *text);

/* False if token_write cannot have written `text`. */
bool token_read(const char *text, script *read);

/* What a random schedule was made from. It stands in for a script that stays too long to type. */
typedef struct recipe {
    uint64_t seed;
    unsigned length, patience;        /* as at_random takes them */
    unsigned stale_loads, membarrier; /* as in run_settings */
} recipe;

#define MAX_RECIPE_SIZE 80

void recipe_write(const recipe *written, char *text);
bool recipe_read(const char *text, recipe *read);

#endif
