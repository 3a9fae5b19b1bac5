/* The version, and then for each deviation a letter each for its thread, kind and answer, and its
 * index at five bits a letter, lowest first, with the sixth bit set while more follow. */
#include "explore/search/token.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VERSION '1'
#define MORE 32U

static const char alphabet[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";

void token_write(const script *written, char *text)
{
    *text++ = VERSION;
    for (size_t i = 0; i < written->count; i++) {
        deviation one = written->deviations[i];
        *text++ = alphabet[one.thread];
        *text++ = alphabet[one.kind];
        *text++ = alphabet[one.answer];
        for (; one.index >= MORE; one.index /= MORE)
            *text++ = alphabet[MORE + one.index % MORE];
        *text++ = alphabet[one.index];
    }
    *text = '\0';
}

static bool read_letter(const char **text, uint8_t *value)
{
    const char *found = **text ? strchr(alphabet, *(*text)++) : NULL;
    if (found)
        *value = (uint8_t)(found - alphabet);
    return found;
}

static bool read_index(const char **text, uint32_t *index)
{
    uint64_t total = 0;
    uint8_t digit;
    for (uint64_t weight = 1; weight <= UINT32_MAX && read_letter(text, &digit); weight *= MORE) {
        total += digit % MORE * weight;
        if (digit < MORE) {
            *index = (uint32_t)total;
            return total <= UINT32_MAX && (digit > 0 || weight == 1);
        }
    }
    return false;
}

bool token_read(const char *text, script *read)
{
    if (*text++ != VERSION)
        return false;
    for (read->count = 0; *text; read->count++) {
        deviation *one = &read->deviations[read->count];
        if (read->count == MAX_DEVIATIONS || !read_letter(&text, &one->thread) ||
            !read_letter(&text, &one->kind) || one->kind >= CHOICE_KINDS ||
            !read_letter(&text, &one->answer) || !read_index(&text, &one->index))
            return false;
    }
    return true;
}

void recipe_write(const recipe *written, char *text)
{
    snprintf(text, MAX_RECIPE_SIZE, "r%" PRIx64 "-%x-%x-%x-%x", written->seed, written->length,
             written->patience, written->stale_loads, written->membarrier);
}

bool recipe_read(const char *text, recipe *read)
{
    uint64_t fields[5] = {0};
    char *end = (char *)text, again[MAX_RECIPE_SIZE];
    for (size_t i = 0; i < sizeof fields / sizeof *fields && *end; i++)
        fields[i] = strtoull(end + 1, &end, 16);
    *read = (recipe){fields[0], (unsigned)fields[1], (unsigned)fields[2], (unsigned)fields[3],
                     (unsigned)fields[4]};
    recipe_write(read, again);
    return strcmp(text, again) == 0;
}
