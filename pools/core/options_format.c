/* Writes option values back as text, in one spelling. */
#include "core/options.h"

#include <stdio.h>

static const char *spell(const pb_option *option, const pb_value *value,
                         char number[PB__NUMBER_SIZE], size_t *length)
{
    if (option->type == PB_OPTION_TEXT) {
        *length = value->length;
        return value->text;
    }
    int64_t index = option->type == PB_OPTION_CHOICE ? value->integer : -1 - value->integer;
    const char *word = pb__word_at(option->words, index, length);
    if (word)
        return word;
    double real = option->type == PB_OPTION_REAL ? value->real : (double)value->integer;
    *length = strlen(pb__write_number(option->type, real, number));
    return number;
}

static bool is_default(const pb_option *option, const char *text, size_t length)
{
    pb_value initial;
    if (pb__option_default(option, &initial) != PB_OK)
        return false;
    char number[PB__NUMBER_SIZE];
    size_t initial_length;
    const char *initial_text = spell(option, &initial, number, &initial_length);
    return length == initial_length && memcmp(text, initial_text, length) == 0;
}

size_t pb_options_format(const pb_option *table, const pb_value *values, bool with_defaults,
                         char *out, size_t size)
{
    size_t needed = 0;
    if (size > 0)
        *out = '\0';
    for (size_t row = 0; table && table[row].name; row++) {
        char number[PB__NUMBER_SIZE];
        size_t length;
        const char *text = spell(&table[row], &values[row], number, &length);
        if (!with_defaults && is_default(&table[row], text, length))
            continue;
        bool room = needed < size;
        needed +=
            (size_t)snprintf(room ? out + needed : NULL, room ? size - needed : 0, "%s%s=%.*s",
                             needed ? ":" : "", table[row].name, (int)length, text);
    }
    return needed;
}
