/* Finds the header of a CSV trace, its separator, and which column is which. */
#ifndef HARNESS_ADVISE_HEADER_H
#define HARNESS_ADVISE_HEADER_H

#include "support/error.h"

#include <stdint.h>

/* The times come first. */
typedef enum role {
    ROLE_ARRIVAL,
    ROLE_CPU,
    ROLE_BLOCKED,
    ROLE_ID,
    ROLE_PARENT,
    ROLE_PRIORITY,
    ROLE_COUNT
} role;

typedef struct header_column {
    char *title; /* as written; NULL if no column has the role */
    size_t index;
    int64_t unit_ns; /* 0 if the title has none */
} header_column;

/* Start from all zeros. */
typedef struct csv_header {
    char separator;
    size_t line, width;
    size_t end; /* where its text ends, before the line end */
    header_column columns[ROLE_COUNT];
} csv_header;

/* `mappings` holds each --column, or is NULL. */
gboolean header_find(csv_header *found, const char *text, size_t length, char **mappings,
                     GError **error);

void header_clear(csv_header *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(csv_header, header_clear)

/* The unit that ends a title, as in "Arrival (ms)", or that is all of it. Else 0. */
int64_t header_unit_ns(const char *title);

/* Fails with "line 7, column 2 (cpu_us): 'VALUE' CAUSE". `value` may be NULL. */
gboolean fail_at_cell(GError **error, size_t line, const header_column *column, const char *value,
                      const char *cause);

#endif
