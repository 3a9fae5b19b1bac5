#include "explore/memory/witness.h"

#include "explore/core/story.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

stale_load_list witnessed;

/* Small numbers, negative ones too, in decimal; pointers and packed words in hexadecimal. */
const char *witness_value(const atomic_access *access, atomic_value value)
{
    static char texts[4][40];
    static unsigned next;
    char *text = texts[next++ % 4];
    uint64_t low = (uint64_t)value, high = (uint64_t)(value >> 64);
    int64_t number = access->size == 4 ? (int32_t)low : (int64_t)low;
    if (access->size < sizeof low)
        low &= bits_below(8 * (unsigned)access->size);
    if (access->size > sizeof low && high)
        snprintf(text, sizeof texts[0], "0x%" PRIx64 "%016" PRIx64, high, low);
    else if (number > -1000000 && number < 1000000)
        snprintf(text, sizeof texts[0], "%" PRId64, number);
    else
        snprintf(text, sizeof texts[0], "0x%" PRIx64, low);
    return text;
}

void witness_stale_load(const atomic_access *access, const store *read, const store *latest)
{
    const char *stale = witness_value(access, read->value);
    const char *fresh = witness_value(access, latest->value);
    story_add(STORY_TURN, "loads a stale %s (%s has stored %s at @0x%" PRIxPTR ")", stale,
              thread_name_of_slot(latest->writer), fresh, latest->site);
    if (witnessed.count == MAX_STALE_LOADS)
        memmove(witnessed.sentences[0], witnessed.sentences[1],
                --witnessed.count * sizeof witnessed.sentences[0]);
    char origin[80] = "the initial value";
    if (read->site)
        snprintf(origin, sizeof origin, "stored by %s at @0x%" PRIxPTR,
                 thread_name_of_slot(read->writer), read->site);
    snprintf(witnessed.sentences[witnessed.count++], sizeof witnessed.sentences[0],
             "The %s load by %s at @0x%" PRIxPTR " read a stale %s (%s), and not the %s that %s "
             "had stored at @0x%" PRIxPTR ".",
             access->is_volatile ? "volatile" : order_name(access->order), thread_name(current),
             current->site, stale, origin, fresh, thread_name_of_slot(latest->writer),
             latest->site);
}
