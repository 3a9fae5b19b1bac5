#include "explore/memory/shadow.h"

#include "explore/core/outcome.h"
#include "explore/core/scheduler.h"
#include "explore/memory/lifetime.h"
#include "explore/memory/model.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define WORD 8
#define PAGE_WORDS 64
#define PAGE_BYTES ((size_t)WORD * PAGE_WORDS)
#define DIRECTORY_BITS 17
#define MAX_PAGES ((size_t)1 << (DIRECTORY_BITS - 1))
#define ACCESSES_A_WORD 5
#define ACCESSES_BETWEEN_TURNS 4096
#define LONG_RANGE 4096 /* a longer one is checked, and is not remembered */

typedef struct access_record {
    tick time;
    uint32_t site; /* the executable lies in the first 4 GiB */
    uint8_t thread, bytes, kind;
} access_record;

typedef struct word_shadow {
    uint32_t count;
    access_record records[ACCESSES_A_WORD];
} word_shadow;

/* Only what the two sets name is valid, so that a page is cleared by two stores. */
typedef struct page_shadow {
    bit_set used_words, used_lists;
    struct location *lists[PAGE_WORDS / 2];
    _Alignas(64) word_shadow words[PAGE_WORDS];
} page_shadow;

typedef struct directory_entry {
    uint64_t key; /* the page's number and the schedule's, so that a reset clears nothing */
    page_shadow *page;
} directory_entry;

#define GENERATION ((uint64_t)1 << 48)

bool plain_reads_may_be_atomic;

static struct {
    directory_entry *directory;
    page_shadow *pages;
    size_t page_count;
    uint64_t generation;
    unsigned until_turn;
} shadow;

void shadow_reserve(void)
{
    shadow.directory = region_reserve(0, sizeof(directory_entry) << DIRECTORY_BITS);
    shadow.pages = region_reserve(0, MAX_PAGES * sizeof(page_shadow));
}

void shadow_reset(void)
{
    shadow.page_count = 0;
    shadow.until_turn = ACCESSES_BETWEEN_TURNS;
    shadow.generation += GENERATION;
    if (shadow.generation == 0) {
        region_zero(shadow.directory, sizeof(directory_entry) << DIRECTORY_BITS);
        shadow.generation = GENERATION;
    }
}

static uint64_t key_of(uintptr_t address)
{
    return address / PAGE_BYTES % GENERATION | shadow.generation;
}

/* The page's entry, or the free one that it would take. */
ALWAYS_INLINE directory_entry *look_up(uintptr_t address)
{
    uint64_t key = key_of(address), index = hash_to(address / PAGE_BYTES, DIRECTORY_BITS);
    while (UNLIKELY(shadow.directory[index].key != key) &&
           shadow.directory[index].key >= shadow.generation)
        index = (index + 1) & bits_below(DIRECTORY_BITS);
    return &shadow.directory[index];
}

OUT_OF_LINE static void add_page(directory_entry *entry, uintptr_t address)
{
    if (shadow.page_count == MAX_PAGES)
        abandon("it touches more than %zu MiB", MAX_PAGES * PAGE_BYTES >> 20);
    *entry = (directory_entry){key_of(address), &shadow.pages[shadow.page_count++]};
    entry->page->used_words = entry->page->used_lists = 0;
}

ALWAYS_INLINE page_shadow *page_of(uintptr_t address)
{
    directory_entry *entry = look_up(address);
    if (UNLIKELY(entry->key != key_of(address)))
        add_page(entry, address);
    return entry->page;
}

struct location **shadow_locations(uintptr_t address)
{
    page_shadow *page = page_of(address);
    unsigned list = address / WORD % PAGE_WORDS / 2;
    if (!(page->used_lists & bit(list))) {
        page->used_lists |= bit(list);
        page->lists[list] = NULL;
    }
    return &page->lists[list];
}

static const char *verb_for(unsigned kind)
{
    if (kind & ACCESS_FREE)
        return "frees";
    if (kind & ACCESS_ATOMIC && !(kind & ACCESS_VOLATILE))
        return kind & ACCESS_WRITE ? "atomically writes" : "atomically reads";
    return kind & ACCESS_WRITE ? "writes" : "reads";
}

static const char *describe_memory(uintptr_t address)
{
    static char text[96];
    const heap_block *block = heap_holds((void *)address) ? heap_block_near(address) : NULL;
    if (block)
        snprintf(text, sizeof text, "byte %zu of the block from @0x%" PRIxPTR,
                 (size_t)(address - block->start), block->allocated_at);
    else if (stack_slot_of(address) < MAX_THREADS)
        snprintf(text, sizeof text, "a local variable of %s",
                 thread_name_of_slot((unsigned)stack_slot_of(address)));
    else if (address <= UINT32_MAX)
        snprintf(text, sizeof text, "&0x%" PRIxPTR, address);
    else
        return "memory from libc";
    return text;
}

static bool may_be_misread_atomic(unsigned reader, unsigned writer)
{
    return plain_reads_may_be_atomic && reader == ACCESS_READ &&
           writer == (ACCESS_WRITE | ACCESS_ATOMIC);
}

/* The two accesses overlap, and the earlier does not happen before the later. */
OUT_OF_LINE static void judge_unordered(const access_record *earlier, access_record later,
                                        uintptr_t word)
{
    if (may_be_misread_atomic(earlier->kind, later.kind) ||
        may_be_misread_atomic(later.kind, earlier->kind))
        return;
    const char *memory = describe_memory(word + lowest(earlier->bytes & later.bytes));
    fault(FINDING_DATA_RACE,
          "%s %s %s at @0x%" PRIx32 ", and %s %s it at @0x%" PRIx32 ", with nothing to order them",
          thread_name_of_slot(earlier->thread), verb_for(earlier->kind), memory, earlier->site,
          thread_name(current), verb_for(later.kind), later.site);
}

static bool conflict(unsigned one, unsigned other)
{
    return (one | other) & ACCESS_WRITE && !(one & other & ACCESS_ATOMIC);
}

/* Whatever would race with the earlier access then races with the later one too. */
static bool supersedes(access_record later, const access_record *earlier)
{
    return !(earlier->bytes & ~later.bytes) && !(earlier->kind & ~later.kind & ACCESS_WRITE) &&
           !(later.kind & ~earlier->kind & ACCESS_ATOMIC);
}

ALWAYS_INLINE void check_and_record(word_shadow *word, access_record access, uintptr_t address)
{
    const vector_clock *clock = &current->clock;
    access_record *end = word->records + word->count;
    for (access_record *earlier = word->records; earlier < end;) {
        if (earlier->time > clock->of[earlier->thread].happened) {
            if (conflict(earlier->kind, access.kind) && earlier->bytes & access.bytes)
                judge_unordered(earlier, access, address);
        } else if (supersedes(access, earlier)) {
            *earlier = *--end;
            continue;
        }
        earlier++;
    }
    /* To forget an access can hide a race in this schedule, and cannot make one up. */
    if (UNLIKELY(end == word->records + ACCESSES_A_WORD)) {
        end--;
        word->records[(access.site + (unsigned)access.time) % ACCESSES_A_WORD] = *end;
    }
    *end = access;
    word->count = (uint32_t)(end + 1 - word->records);
}

ALWAYS_INLINE void access_in_page(page_shadow *page, uintptr_t address, size_t size, unsigned kind,
                                  uintptr_t site)
{
    unsigned index = address / WORD % PAGE_WORDS;
    if (!(kind & (ACCESS_ATOMIC | ACCESS_FREE)) && page->used_lists & bit(index / 2))
        model_plain_access(&page->lists[index / 2], address, size, kind & ACCESS_WRITE);
    word_shadow *word = &page->words[index];
    access_record access = {thread_now(current), (uint32_t)site, (uint8_t)current->id,
                            (uint8_t)(((1U << size) - 1) << address % WORD), (uint8_t)kind};
    if (page->used_words & bit(index)) {
        check_and_record(word, access, address - address % WORD);
    } else {
        page->used_words |= bit(index);
        word->records[0] = access;
        word->count = 1;
    }
}

ALWAYS_INLINE void access_word(uintptr_t address, size_t size, unsigned kind, uintptr_t site)
{
    lifetime_check(address, size, kind & ACCESS_WRITE ? "writes" : "reads");
    if (!threads.alone)
        access_in_page(page_of(address), address, size, kind, site);
}

static size_t part_in_word(uintptr_t address, uintptr_t end)
{
    size_t room = WORD - address % WORD;
    return end - address < room ? end - address : room;
}

/* Visits only the words of the range that have been accessed before. */
static void access_used_words(uintptr_t start, uintptr_t end, unsigned kind, uintptr_t site)
{
    for (uintptr_t base = start - start % PAGE_BYTES; base < end; base += PAGE_BYTES) {
        const directory_entry *entry = look_up(base);
        if (entry->key != key_of(base))
            continue;
        bit_set words =
            entry->page->used_words &
            bits_below(
                (unsigned)(end - base < PAGE_BYTES ? (end - base + WORD - 1) / WORD : PAGE_WORDS));
        if (base < start)
            words &= ~bits_below((unsigned)((start - base) / WORD));
        while (words) {
            uintptr_t address = base + (uintptr_t)take_lowest(&words) * WORD;
            address = address < start ? start : address;
            access_in_page(entry->page, address, part_in_word(address, end), kind, site);
        }
    }
}

OUT_OF_LINE static void access_range(uintptr_t start, size_t size, unsigned kind, uintptr_t site)
{
    uintptr_t end = start + size;
    if (size > LONG_RANGE || threads.alone) {
        lifetime_check(start, 1, verb_for(kind));
        lifetime_check(end - 1, 1, verb_for(kind));
        if (!threads.alone)
            access_used_words(start, end, kind, site);
        return;
    }
    for (uintptr_t address = start; address < end; address += part_in_word(address, end))
        access_word(address, part_in_word(address, end), kind, site);
}

OUT_OF_LINE static void offer_turn(void)
{
    shadow.until_turn = ACCESSES_BETWEEN_TURNS;
    NOTE_FRAME(current);
    give_way_if_hogging();
}

/* A thread that has just signalled through another's local variable may have let it return. Nothing
 * marks the end of a frame for the race check, so here a plain access is a step. */
static bool may_outlive_frame(uintptr_t address)
{
    uintptr_t slot = stack_slot_of(address);
    return slot == stack_slot_of((uintptr_t)current->last_object) && slot < MAX_THREADS &&
           slot != current->id && outcome.running;
}

OUT_OF_LINE static void step_at(uintptr_t site)
{
    current->site = site;
    NOTE_FRAME(current);
    step(NULL);
}

void shadow_access(uintptr_t address, size_t size, unsigned kind, uintptr_t site)
{
    if (!(kind & ACCESS_ATOMIC) && UNLIKELY(--shadow.until_turn == 0))
        offer_turn();
    if (!(kind & ACCESS_ATOMIC) && UNLIKELY(may_outlive_frame(address)))
        step_at(site);
    if (LIKELY(address % WORD + size <= WORD))
        access_word(address, size, kind, site);
    else
        access_range(address, size, kind, site);
}

void shadow_check_free(uintptr_t address, size_t size)
{
    if (!threads.alone)
        access_used_words(address, address + size, ACCESS_WRITE | ACCESS_FREE, current->site);
}

void shadow_forget(uintptr_t address, size_t size)
{
    for (uintptr_t word = address; word < address + size; word += WORD) {
        const directory_entry *entry = look_up(word);
        if (entry->key == key_of(word)) {
            entry->page->used_words &= ~bit(word / WORD % PAGE_WORDS);
            entry->page->used_lists &= ~bit(word / WORD % PAGE_WORDS / 2);
        }
    }
}
