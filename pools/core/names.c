/* Matches the words that users type against known names. */
#include "core/options.h"

/* Not tolower(), which in a Turkish locale does not take I to i. */
static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool pb__same_letters(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (lower(a[i]) != lower(b[i]))
            return false;
    }
    return true;
}

const char *pb__word_at(const char *words, int64_t index, size_t *length)
{
    for (; words && index > 0; index--) {
        words = strchr(words, '|');
        words = words ? words + 1 : NULL;
    }
    if (!words || index < 0)
        return NULL;
    *length = strcspn(words, "|");
    return words;
}

size_t pb_name_distance(const char *word, size_t length, const char *name)
{
    enum { LONGEST = 64 };
    size_t name_length = strlen(name);
    if (length == name_length && pb__same_letters(word, name, length))
        return 0;
    if (length > LONGEST)
        return pb__max(length, name_length);

    size_t row[LONGEST + 1];
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (size_t j = 0; j < name_length; j++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t replace = diagonal + (lower(word[i - 1]) != lower(name[j]));
            diagonal = row[i];
            row[i] = pb__min(replace, pb__min(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

void pb__nearest_offer(pb__nearest *nearest, const char *name, size_t index)
{
    if (nearest->found && nearest->distance == 0)
        return;
    size_t distance = pb_name_distance(nearest->word, nearest->length, name);
    if (!nearest->found || distance < nearest->distance)
        *nearest = (pb__nearest){nearest->word, nearest->length, index, distance, true};
}
