/* Reads "name=value:name=value" against an option table. */
#include "core/options.h"
#include "core/status.h"

#include <ctype.h>

typedef struct span {
    const char *text;
    size_t length;
} span;

static span trimmed(const char *text, size_t length)
{
    while (length > 0 && isspace((unsigned char)*text))
        text++, length--;
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    return (span){text, length};
}

/* The length to quote in a message, which must keep room for the cause. */
static int shown(span word) { return (int)pb__min(word.length, 40); }

static int find_word(const char *words, span wanted)
{
    size_t length;
    const char *word;
    for (int index = 0; (word = pb__word_at(words, index, &length)); index++) {
        if (length == wanted.length && pb__same_letters(word, wanted.text, length))
            return index;
    }
    return -1;
}

static pb_status parse_number(const pb_option *option, span text, pb_value *value)
{
    static const char *const kinds[] = {[PB_OPTION_INTEGER] = "a whole number",
                                        [PB_OPTION_REAL] = "a number",
                                        [PB_OPTION_DURATION] = "a duration such as 500ns or 1.5ms"};
    double number;
    if (!pb__read_number(option->type, text.text, text.length, &number))
        return pb__fail(PB_INVALID, "%s=%.*s: expected %s%s%s", option->name, shown(text),
                        text.text, kinds[option->type], option->words ? ", or " : "",
                        option->words ? option->words : "");
    if (number < option->min || number > option->max) {
        char min[PB__NUMBER_SIZE], max[PB__NUMBER_SIZE];
        return pb__fail(PB_INVALID, "%s=%.*s: must be from %s to %s", option->name, shown(text),
                        text.text, pb__write_number(option->type, option->min, min),
                        pb__write_number(option->type, option->max, max));
    }
    value->real = number;
    value->integer = option->type == PB_OPTION_REAL ? 0 : (int64_t)number;
    return PB_OK;
}

pb_status pb_option_parse(const pb_option *option, const char *text, size_t length, pb_value *value)
{
    span written = trimmed(text, length);
    *value = (pb_value){.text = written.text, .length = written.length, .given = true};
    if (option->type == PB_OPTION_TEXT)
        return PB_OK;
    int word = find_word(option->words, written);
    if (word >= 0) {
        value->integer = option->type == PB_OPTION_CHOICE ? word : -1 - word;
        value->real = (double)value->integer;
        return PB_OK;
    }
    if (option->type == PB_OPTION_CHOICE)
        return pb__fail(PB_INVALID, "%s=%.*s: expected one of %s", option->name, shown(written),
                        written.text, option->words);
    return parse_number(option, written, value);
}

static pb_status parse_setting(const pb_option *table, span setting, pb_value *values)
{
    const char *equals = memchr(setting.text, '=', setting.length);
    span name = equals ? trimmed(setting.text, (size_t)(equals - setting.text)) : setting;
    if (!table || !table->name)
        return pb__fail(PB_INVALID, "unknown option '%.*s': it takes no options", shown(name),
                        name.text);

    pb__nearest nearest = {name.text, name.length};
    for (size_t row = 0; table[row].name; row++)
        pb__nearest_offer(&nearest, table[row].name, row);
    const pb_option *option = &table[nearest.index];
    if (nearest.distance != 0)
        return pb__fail(PB_INVALID, "unknown option '%.*s'; did you mean '%s'?", shown(name),
                        name.text, option->name);
    if (!equals)
        return pb__fail(PB_INVALID, "option '%s' needs a value, as in %s=%s", option->name,
                        option->name, option->initial ? option->initial : "VALUE");
    if (values[nearest.index].given)
        return pb__fail(PB_INVALID, "option '%s' is given twice", option->name);
    return pb_option_parse(option, equals + 1, (size_t)(setting.text + setting.length - equals - 1),
                           &values[nearest.index]);
}

pb_status pb__option_default(const pb_option *option, pb_value *value)
{
    *value = (pb_value){.text = ""};
    pb_status status =
        option->initial ? pb_option_parse(option, option->initial, strlen(option->initial), value)
                        : PB_OK;
    value->given = false;
    return status;
}

pb_status pb_options_parse(const pb_option *table, const char *text, pb_value *values)
{
    pb_status status = PB_OK;
    for (size_t row = 0; status == PB_OK && table && table[row].name; row++) {
        if (row == PB_MAX_OPTIONS)
            return pb__fail(PB_INVALID, "an option table has at most %d rows", PB_MAX_OPTIONS);
        status = pb__option_default(&table[row], &values[row]);
    }
    while (status == PB_OK && text && *text) {
        size_t length = strcspn(text, ":");
        span setting = trimmed(text, length);
        if (setting.length > 0)
            status = parse_setting(table, setting, values);
        text += length + (text[length] == ':');
    }
    return status;
}
