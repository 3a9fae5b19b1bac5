/* Teaches ThreadSanitizer the ordering that fences give, and no more.
 *
 * Each thread has two of the sanitizer's fibers, used only as vector clocks. `released` is what the
 * thread had done at its last release fence, and each later store publishes that. `observed`
 * gathers what the thread's relaxed loads have read from, and its next acquire fence takes that. */
#include "verify/threads/threads.h"

void __tsan_acquire(void *address);
void __tsan_release(void *address);
void *__tsan_get_current_fiber(void);
void *__tsan_create_fiber(unsigned flags);
void __tsan_destroy_fiber(void *fiber);
void __tsan_switch_to_fiber(void *fiber, unsigned flags);

enum { WITH_ORDER, WITHOUT_ORDER }; /* of a switch */

static _Thread_local void *released, *observed;
static pthread_key_t at_thread_exit;
static atomic_bool uses_membarrier;

static void drop_clocks(void *unused)
{
    (void)unused;
    if (released)
        __tsan_destroy_fiber(released);
    if (observed)
        __tsan_destroy_fiber(observed);
    released = observed = NULL;
}

__attribute__((constructor(101))) static void prepare(void)
{
    pthread_key_create(&at_thread_exit, drop_clocks);
}

static void *clock_in(void **place)
{
    if (!*place) {
        *place = __tsan_create_fiber(0);
        pthread_setspecific(at_thread_exit, place);
    }
    return *place;
}

static void as_clock(void *clock, void (*action)(void *), const volatile void *address)
{
    void *self = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(clock, WITHOUT_ORDER);
    action((void *)address);
    __tsan_switch_to_fiber(self, WITHOUT_ORDER);
}

static void visit(void *clock, unsigned going, unsigned returning)
{
    void *self = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(clock, going);
    __tsan_switch_to_fiber(self, returning);
}

/* gcc keeps flags of its own above the order. */
static int plain(int order) { return order & 0x7fff; }
static bool acquires(int order)
{
    return plain(order) != __ATOMIC_RELAXED && plain(order) != __ATOMIC_RELEASE;
}
static bool releases(int order) { return plain(order) >= __ATOMIC_RELEASE; }

static void fence(int order)
{
    if (acquires(order) && observed)
        visit(observed, WITHOUT_ORDER, WITH_ORDER);
    if (releases(order))
        visit(clock_in(&released), WITH_ORDER, WITHOUT_ORDER);
}

WRAP(void, __tsan_atomic_thread_fence, (int order))
{
    __real___tsan_atomic_thread_fence(order);
    fence(order);
}

/* Another thread's membarrier turns a compiler barrier into a fence. */
WRAP(void, __tsan_atomic_signal_fence, (int order))
{
    if (uses_membarrier)
        fence(order);
}

void sanitizer_saw_membarrier(void)
{
    uses_membarrier = true;
    fence(__ATOMIC_SEQ_CST);
}

static void before_write(const volatile void *address, int order)
{
    if (released && !releases(order))
        as_clock(released, __tsan_release, address);
}

static void after_read(const volatile void *address, int order)
{
    if (!acquires(order))
        as_clock(clock_in(&observed), __tsan_acquire, address);
}

#define WRAP_UPDATE(bits, name)                                                                    \
    WRAP(word##bits, __tsan_atomic##bits##_##name,                                                 \
         (volatile word##bits * at, word##bits value, int order))                                  \
    {                                                                                              \
        SHOW_CALLER();                                                                             \
        before_write(at, order);                                                                   \
        word##bits old = __real___tsan_atomic##bits##_##name(at, value, order);                    \
        after_read(at, order);                                                                     \
        return old;                                                                                \
    }

#define WRAP_COMPARE(bits, name)                                                                   \
    WRAP(int, __tsan_atomic##bits##_##name,                                                        \
         (volatile word##bits * at, word##bits * expected, word##bits value, int order,            \
          int failure))                                                                            \
    {                                                                                              \
        SHOW_CALLER();                                                                             \
        before_write(at, order);                                                                   \
        int done = __real___tsan_atomic##bits##_##name(at, expected, value, order, failure);       \
        after_read(at, done ? order : failure);                                                    \
        return done;                                                                               \
    }

/* A release store would replace the word's clock, perhaps between a load and its after_read. An
 * exchange adds to it. */
#define WRAP_WORD(bits)                                                                            \
    WRAP_UPDATE(bits, exchange)                                                                    \
    WRAP_UPDATE(bits, fetch_add)                                                                   \
    WRAP_UPDATE(bits, fetch_sub)                                                                   \
    WRAP_UPDATE(bits, fetch_and)                                                                   \
    WRAP_UPDATE(bits, fetch_or)                                                                    \
    WRAP_UPDATE(bits, fetch_xor)                                                                   \
    WRAP_UPDATE(bits, fetch_nand)                                                                  \
    WRAP_COMPARE(bits, compare_exchange_strong)                                                    \
    WRAP_COMPARE(bits, compare_exchange_weak)                                                      \
    WRAP(                                                                                          \
        word##bits, __tsan_atomic##bits##_compare_exchange_val,                                    \
        (volatile word##bits * at, word##bits expected, word##bits value, int order, int failure)) \
    {                                                                                              \
        SHOW_CALLER();                                                                             \
        __wrap___tsan_atomic##bits##_compare_exchange_strong(at, &expected, value, order,          \
                                                             failure);                             \
        return expected;                                                                           \
    }                                                                                              \
    WRAP(word##bits, __tsan_atomic##bits##_load, (const volatile word##bits *at, int order))       \
    {                                                                                              \
        SHOW_CALLER();                                                                             \
        word##bits value = __real___tsan_atomic##bits##_load(at, order);                           \
        after_read(at, order);                                                                     \
        return value;                                                                              \
    }                                                                                              \
    WRAP(void, __tsan_atomic##bits##_store,                                                        \
         (volatile word##bits * at, word##bits value, int order))                                  \
    {                                                                                              \
        SHOW_CALLER();                                                                             \
        before_write(at, order);                                                                   \
        if (releases(order))                                                                       \
            __real___tsan_atomic##bits##_exchange(at, value, __ATOMIC_RELEASE);                    \
        else                                                                                       \
            __real___tsan_atomic##bits##_store(at, value, order);                                  \
    }

typedef uint8_t word8;
typedef uint16_t word16;
typedef uint32_t word32;
typedef uint64_t word64;
__extension__ typedef unsigned __int128 word128;

WRAP_WORD(8)
WRAP_WORD(16)
WRAP_WORD(32)
WRAP_WORD(64)
WRAP_WORD(128)
