/* Option tables, and the one parser of "name=value:name=value". */
#ifndef POOLBENCH_OPTIONS_H
#define POOLBENCH_OPTIONS_H

#include <poolbench/base.h>

PB_BEGIN_DECLS

#define PB_MAX_OPTIONS 16

typedef enum pb_option_type {
    PB_OPTION_INTEGER,  /* 5000, 5_000, 5e3, 5k, 2M */
    PB_OPTION_REAL,     /* always with a decimal point, whatever the locale */
    PB_OPTION_DURATION, /* 250ns, 1.5us, 100ms, 2s; held in nanoseconds */
    PB_OPTION_CHOICE,   /* one of `words`; held as its index */
    PB_OPTION_TEXT      /* anything without a colon */
} pb_option_type;

/* A table is an array of these that ends with a NULL name. */
typedef struct pb_option {
    const char *name;
    pb_option_type type;
    double min, max;     /* of a number */
    const char *initial; /* the default, as a user would write it */
    const char *help;
    /* "a|b|c". For a number: words that may stand in its place, held as -1, -2 and so on. */
    const char *words;
} pb_option;

typedef struct pb_value {
    int64_t integer;  /* of an integer, a duration or a choice */
    double real;      /* of every type but text */
    const char *text; /* as written: points into the parsed text, and is not terminated */
    size_t length;
    bool given; /* false where the default stands */
} pb_value;

/* Fills a value for each row of `table`. Either of `table` and `text` may be NULL. Names and words
 * match in any letter case. On PB_INVALID, pb_last_error() has the cause and the nearest name. */
PB_API pb_status pb_options_parse(const pb_option *table, const char *text, pb_value *values);

/* Reads one value, as pb_options_parse does. */
PB_API pb_status pb_option_parse(const pb_option *option, const char *text, size_t length,
                                 pb_value *value);

/* Writes the values in table order and in one spelling, so that equal settings give equal text.
 * Defaults are left out unless `with_defaults`. Returns the length needed, as snprintf does. */
PB_API size_t pb_options_format(const pb_option *table, const pb_value *values, bool with_defaults,
                                char *out, size_t size);

/* The edit distance between a misspelt word and a name, ignoring letter case. */
PB_API size_t pb_name_distance(const char *word, size_t length, const char *name);

PB_END_DECLS
#endif
