/* Data races, the heap, and the forms of atomic access that litmus tests leave out. */
#include "case.h"

#include <string.h>
#include <sys/mman.h>

#define RELAXED memory_order_relaxed

static int data;
static atomic_int flag, other_flag;

static void write_data(void) { data = 1; }

CASE(plain_race, "^data race: worker . writes &0x.* writes it") { race(write_data, write_data); }

static _Alignas(8) char bytes[24];

static void write_first_byte(void) { bytes[0] = 1; }
static void write_other_bytes(void) { memset(bytes + 1, 1, sizeof bytes - 1); }

CASE(neighbours_do_not_race, PASSES) { race(write_first_byte, write_other_bytes); }
CASE(memset_races, "^data race") { race(write_other_bytes, write_other_bytes); }

static void publish_by_release(void)
{
    data = 1;
    atomic_store_explicit(&flag, 1, memory_order_release);
}

static void publish_by_fence(void)
{
    data = 1;
    atomic_thread_fence(memory_order_release);
    atomic_store_explicit(&flag, 1, RELAXED);
}

static void read_after_fence(void)
{
    if (atomic_load_explicit(&flag, RELAXED)) {
        atomic_thread_fence(memory_order_acquire);
        assert(data == 1);
    }
}

static void read_after_relaxed(void)
{
    if (atomic_load_explicit(&flag, RELAXED))
        assert(data == 1);
}

CASE(release_publishes, PASSES) { race(publish_by_release, read_after_fence); }
CASE(fence_publishes, PASSES) { race(publish_by_fence, read_after_fence); }

void __tsan_acquire(void *address);
void __tsan_release(void *address);

static void publish_by_annotation(void)
{
    data = 1;
    __tsan_release(&flag);
    atomic_store_explicit(&flag, 1, RELAXED);
}

static void read_after_annotation(void)
{
    if (atomic_load_explicit(&flag, RELAXED)) {
        __tsan_acquire(&flag);
        assert(data == 1);
    }
}

CASE(annotations_are_believed, PASSES) { race(publish_by_annotation, read_after_annotation); }

static void publish_relaxed(void)
{
    data = 1;
    atomic_store_explicit(&flag, 1, RELAXED);
}

CASE(both_sides_too_weak,
     "^data race.*No one stronger.*seq_cst at @[0-9a-fx]+ and @[0-9a-fx]+ together")
{
    race(publish_relaxed, read_after_relaxed);
}

CASE(relaxed_load_races,
     "^data race.*does not happen under seq.*Strengthening the load .* to acquire")
{
    race(publish_by_release, read_after_relaxed);
}

static void write_between_fences(void)
{
    atomic_thread_fence(memory_order_seq_cst);
    if (atomic_fetch_add_explicit(&flag, 1, RELAXED) < 2)
        data++;
    atomic_thread_fence(memory_order_seq_cst);
}

CASE(fences_alone_order_nothing, "^data race") { race(write_between_fences, write_between_fences); }

static int saw[2];

static void announce_strongly(void)
{
    flag = 1;
    saw[0] = other_flag;
}

static void announce_weakly(void)
{
    other_flag = 1;
    saw[1] = atomic_load_explicit(&flag, memory_order_acquire);
}

CASE(stale_load_is_explained, CAN_HAPPEN
     ".*The acquire load by worker 2 .* read a stale 0 .*Strengthening the load .* seq_cst")
{
    race(announce_strongly, announce_weakly);
    never(!saw[0] && !saw[1]);
}

static volatile int mine, yours;

static void announce_by_sync(void)
{
    __sync_fetch_and_add(&mine, 1);
    saw[0] = yours;
}

static void announce_with_barrier(void)
{
    yours = 1;
    __sync_synchronize();
    saw[1] = mine;
}

static void announce_without_barrier(void)
{
    yours = 1;
    saw[1] = mine;
}

CASE(sync_builtins_are_full_barriers, PASSES)
{
    race(announce_by_sync, announce_with_barrier);
    assert((saw[0] || saw[1]) && mine == 1 && yours == 1);
}

CASE(volatile_can_be_stale, CAN_HAPPEN ".*The volatile load")
{
    race(announce_by_sync, announce_without_barrier);
    never(!saw[0] && !saw[1]);
}

__extension__ typedef unsigned __int128 wide;

static union {
    wide whole;
    uint64_t halves[2];
} pair;

static void add_to_whole(void)
{
    data = 1;
    wide old = __atomic_load_n(&pair.whole, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&pair.whole, &old, old + ((wide)1 << 64), true,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        continue;
}

static void add_to_half(void)
{
    __atomic_fetch_add(&pair.halves[0], 1, __ATOMIC_RELAXED);
    if (__atomic_load_n(&pair.halves[1], __ATOMIC_ACQUIRE))
        assert(data == 1);
}

CASE(wide_and_mixed_sizes, PASSES)
{
    race(add_to_whole, add_to_half);
    assert(pair.halves[0] == 1 && pair.halves[1] == 1);
}

CASE(updates_compute_and_wrap, PASSES)
{
    static _Atomic uint8_t small = 250;
    assert(atomic_fetch_add(&small, 10) == 250 && atomic_fetch_sub(&small, 5) == 4);
    assert(atomic_fetch_and(&small, 0x3c) == 255 && atomic_fetch_or(&small, 1) == 0x3c);
    assert(atomic_fetch_xor(&small, 0x0f) == 0x3d && atomic_exchange(&small, 7) == 0x32);
    uint8_t expected = 6;
    assert(!atomic_compare_exchange_strong(&small, &expected, 8) && expected == 7);
    assert(atomic_compare_exchange_strong(&small, &expected, 8) && small == 8);
}

#ifndef __clang__
CASE(weak_exchange_can_fail, CAN_HAPPEN ".*spuriously")
{
    never(!atomic_compare_exchange_weak(&flag, &(int){0}, 1));
}
#endif

static int slots[2];

static void fill_slot(void)
{
    slots[1] = 1;
    flag = 1;
}

static void read_slot(void) { saw[0] = slots[flag]; }

CASE(atomic_as_an_index, PASSES) { race(fill_slot, read_slot); }

/* Volatile, so that the compiler does not see the faults. */
static char *volatile block;

CASE(use_after_free, "^memory error: use after free: main writes")
{
    block = malloc(40);
    free(block);
    block[39] = 1;
}

CASE(use_after_unmap, "^memory error: use after free: main writes")
{
    block = mmap(NULL, 1 << 18, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(block[70000] == 0);
    munmap(block, 1 << 18);
    block[70000] = 1;
}

CASE(double_free, "^memory error: double free")
{
    block = malloc(1);
    free(block);
    free(block);
}

CASE(one_byte_too_far, "^memory error: main writes memory past the end of the 21 bytes")
{
    block = malloc(21);
    block[21] = 1;
}

CASE(allocation_keeps_its_promises, PASSES)
{
    block = calloc(1, 3 << 20);
    assert(block[0] == 0 && block[2 << 20] == 0);
    block[0] = block[2 << 20] = 7;
    block = realloc(block, 5);
    assert(block[0] == 7);
    free(block);
    block = aligned_alloc(256, 256);
    assert((uintptr_t)block % 256 == 0);
    engine_fail_call(CALL_ALLOCATE, 1);
    assert(!realloc(block, 512) && errno == ENOMEM && engine_call_failed());
    engine_check_leftovers();
}

CASE(unreachable_block, "^leak: the 24 bytes")
{
    block = malloc(24);
    block = NULL;
    engine_check_leftovers();
}
