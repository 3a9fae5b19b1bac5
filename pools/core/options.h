/* The pieces behind poolbench/options.h. */
#ifndef PB_CORE_OPTIONS_H
#define PB_CORE_OPTIONS_H

#include "core/basics.h"

pb_status pb__option_default(const pb_option *option, pb_value *value);

/* Numbers, the same in every locale. */
#define PB__NUMBER_SIZE 40
bool pb__read_number(pb_option_type type, const char *text, size_t length, double *number);
const char *pb__write_number(pb_option_type type, double number, char out[PB__NUMBER_SIZE]);

/* The word at `index` of "a|b|c", or NULL. */
const char *pb__word_at(const char *words, int64_t index, size_t *length);
bool pb__same_letters(const char *a, const char *b, size_t length);

/* Finds, among the names offered, the one nearest to `word`. */
typedef struct pb__nearest {
    const char *word;
    size_t length;
    size_t index, distance;
    bool found;
} pb__nearest;

void pb__nearest_offer(pb__nearest *nearest, const char *name, size_t index);

#endif
