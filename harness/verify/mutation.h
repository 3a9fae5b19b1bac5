/* Finds the ways to weaken C text by one step: an ordering, a fence or a wake-up. */
#ifndef HARNESS_VERIFY_MUTATION_H
#define HARNESS_VERIFY_MUTATION_H

#include <glib.h>

typedef struct mutation {
    size_t start, end; /* the expression to replace */
    char *replacement;
    unsigned line;
    char *summary; /* "atomic_load_explicit: acquire to relaxed" */
    char *reason;  /* why it may survive: what follows "mutate:" in a comment above, or NULL */
} mutation;

/* In the order of the text. */
GPtrArray *mutations_find(const char *text);

/* The changed text, in which every line keeps its number. */
char *mutation_apply(const mutation *change, const char *text);

/* The text with a trap in front of the unchanged expression, to learn whether it ever runs. */
char *mutation_probe(const mutation *change, const char *text);

#endif
