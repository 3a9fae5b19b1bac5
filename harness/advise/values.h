/* The values in a trace's cells. Each reader returns what is wrong with the text, or NULL. */
#ifndef HARNESS_ADVISE_VALUES_H
#define HARNESS_ADVISE_VALUES_H

#include <stdbool.h>
#include <stdint.h>

enum { MARK_POINT = 1 << 0, MARK_COMMA = 1 << 1 };

/* How one file writes its numbers. "1,234" and "1.234" can be read in two ways. */
typedef struct number_style {
    unsigned decimal;  /* the mark of a fraction; with 0, either is taken for one */
    unsigned proven;   /* marks that some number could only have as its decimal mark */
    unsigned doubtful; /* marks that were met in such a number */
} number_style;

/* The nanoseconds in "ms", "Seconds" and so on; 0 if it is no unit. */
int64_t unit_ns(const char *word);

/* A number with a unit of its own, or else in `column_unit_ns` if that is not 0. */
const char *read_duration(const char *text, int64_t column_unit_ns, number_style *style,
                          int64_t *ns);

const char *read_priority(const char *text, number_style *style, int32_t *priority);

typedef enum arrival_kind {
    ARRIVAL_NUMBER,
    ARRIVAL_TIME_OF_DAY,
    ARRIVAL_LOCAL_TIMESTAMP,
    ARRIVAL_ZONED_TIMESTAMP
} arrival_kind;

/* The last date that was read, since the next row nearly always has the same. Start from zeros. */
typedef struct date_memory {
    char date[11], zone[8];
    int64_t midnight_ns;
} date_memory;

bool is_timestamp(const char *text);

/* ISO 8601, or a bare time of day. */
const char *read_timestamp(const char *text, date_memory *last, arrival_kind *kind, int64_t *ns);

#endif
