#include "explore/memory/location.h"

#include "explore/core/export.h"
#include "explore/core/outcome.h"
#include "explore/core/region.h"
#include "explore/memory/shadow.h"

#include <string.h>

#define MAX_LOCATIONS ((size_t)1 << 17)
#define MAX_STORES ((size_t)1 << 18)

static struct {
    location *locations, *spare;
    store *stores;
    size_t location_count, store_count;
} arena;

void locations_reserve(void)
{
    arena.locations = region_reserve(0, MAX_LOCATIONS * sizeof(location));
    arena.stores = region_reserve(0, MAX_STORES * sizeof(store));
}

void locations_reset(void)
{
    arena.location_count = arena.store_count = 0;
    arena.spare = NULL;
}

/* Both processors are little-endian. The fixed sizes become single moves. */
ALWAYS_INLINE void copy_value(void *to, const void *from, size_t size)
{
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 8)
        memcpy(to, from, 8);
    else if (size == 1)
        memcpy(to, from, 1);
    else
        memcpy(to, from, size);
}

atomic_value memory_read(uintptr_t address, size_t size)
{
    atomic_value value = 0;
    copy_value(&value, (const void *)address, size);
    return value;
}

void memory_write(uintptr_t address, size_t size, atomic_value value)
{
    copy_value((void *)address, &value, size);
}

store *location_append(location *place)
{
    store **slot = &place->history[++place->newest % HISTORY];
    if (!*slot) {
        if (arena.store_count == MAX_STORES)
            abandon("it uses too many atomic variables");
        *slot = &arena.stores[arena.store_count++];
    }
    place->length += place->length < HISTORY;
    store *added = *slot;
    added->site = 0;
    added->stale_reads = 0;
    added->seq_cst_time = 0;
    added->heads = added->seen_by = 0;
    added->released.width = 0;
    return added;
}

OUT_OF_LINE static location *add_location(location **list, uintptr_t address, size_t size)
{
    location *place = arena.spare;
    if (place) {
        arena.spare = place->next;
    } else {
        if (arena.location_count == MAX_LOCATIONS)
            abandon("it uses too many atomic variables");
        place = &arena.locations[arena.location_count++];
        memset(place->history, 0, sizeof place->history);
    }
    place->address = address;
    place->size = size;
    place->mixed = false;
    place->length = place->newest = 0;
    place->next = *list;
    location_append(place)->value = memory_read(address, size);
    return *list = place;
}

OUT_OF_LINE static location *merge_into_mixed(location *first)
{
    for (const location *other = first->next; other; other = other->next)
        clock_join(&location_store(first, 0)->released, &location_store(other, 0)->released);
    first->next = NULL;
    first->mixed = true;
    first->length = 1;
    return first;
}

static bool overlaps(const location *place, uintptr_t address, size_t size)
{
    return place->address < address + size && address < place->address + place->size;
}

location *location_at(uintptr_t address, size_t size)
{
    location **list = shadow_locations(address);
    for (location *place = *list; place; place = place->next) {
        if (UNLIKELY(place->mixed))
            return place;
        if (place->address == address && place->size == size) {
            /* Code without instrumentation, in libc say, may have written it. */
            atomic_value actual = memory_read(address, size);
            if (UNLIKELY(location_store(place, 0)->value != actual)) {
                location_store(place, 0)->value = actual;
                place->length = 1;
            }
            return place;
        }
        if (overlaps(place, address, size))
            return merge_into_mixed(*list);
    }
    return add_location(list, address, size);
}

void locations_overwrite(location **list, uintptr_t address, size_t size)
{
    for (location *place; (place = *list);) {
        if (place->mixed || !overlaps(place, address, size)) {
            list = &place->next;
        } else if (address <= place->address && place->address + place->size <= address + size) {
            *list = place->next;
            place->next = arena.spare;
            arena.spare = place;
        } else {
            place->length = 1;
            list = &place->next;
        }
    }
}
