/* Atomic operations: the hooks of -fsanitize=thread, and the functions of libatomic that clang
 * calls for 16 bytes. */
#include "explore/core/scheduler.h"
#include "explore/core/spin.h"
#include "explore/core/story.h"
#include "explore/memory/trial.h"

EXPORT(void, __explore_full_barrier, void) { current->full_barriers++; }

/* The fence before a __sync operation, if this is one. Then another must follow it. */
static bool open_full_barrier(void)
{
    if (LIKELY(current->full_barriers == 0))
        return false;
    current->full_barriers--;
    model_fence(memory_order_seq_cst);
    return true;
}

static atomic_access begin(const void *address, size_t size, operation_kind operation, int order)
{
    step(address);
    return (atomic_access){(uintptr_t)address, size, order_in_force(operation, order), false};
}

static uintptr_t load_key(uintptr_t site, int order) { return site ^ (uintptr_t)order << 32; }

OUT_OF_LINE static atomic_value load(const void *address, size_t size, int order)
{
    atomic_access access = begin(address, size, OPERATION_LOAD, order);
    atomic_value value = model_load(&access);
    spin_remember_load(load_key(current->site, order), address);
    return value;
}

static void store_value(void *address, size_t size, atomic_value value, int order)
{
    atomic_access access = begin(address, size, OPERATION_STORE, order);
    model_store(&access, value);
}

static atomic_value update(void *address, size_t size, update_kind kind, atomic_value operand,
                           int order)
{
    atomic_access access = begin(address, size, OPERATION_UPDATE, order);
    bool fenced = open_full_barrier();
    atomic_value old = model_update(&access, kind, operand);
    if (fenced)
        model_fence(memory_order_seq_cst);
    return old;
}

static bool compare_exchange(void *address, size_t size, void *expected, atomic_value desired,
                             int order, int on_failure, bool weak)
{
    atomic_access access = begin(address, size, OPERATION_UPDATE, order);
    bool fenced = open_full_barrier();
    atomic_value found = memory_read((uintptr_t)expected, size);
    bool exchanged = model_compare_exchange(
        &access, order_in_force(OPERATION_FAILED_EXCHANGE, on_failure), weak, &found, desired);
    if (!exchanged)
        memory_write((uintptr_t)expected, size, found);
    if (fenced)
        model_fence(memory_order_seq_cst);
    return exchanged;
}

#define UPDATE_HOOK(prefix, name, suffix, type, kind)                                              \
    EXPORT(type, prefix##name##suffix, void *address, type operand, int order)                     \
    {                                                                                              \
        ENTER();                                                                                   \
        return (type)update(address, sizeof(type), kind, operand, order);                          \
    }

#define COMMON_HOOKS(prefix, suffix, type)                                                         \
    EXPORT(type, prefix##load##suffix, const void *address, int order)                             \
    {                                                                                              \
        if (spin_skips_load(load_key((uintptr_t)__builtin_return_address(0), order), address))     \
            return *(const type *)address;                                                         \
        ENTER();                                                                                   \
        return (type)load(address, sizeof(type), order);                                           \
    }                                                                                              \
    EXPORT(void, prefix##store##suffix, void *address, type value, int order)                      \
    {                                                                                              \
        ENTER();                                                                                   \
        store_value(address, sizeof(type), value, order);                                          \
    }                                                                                              \
    UPDATE_HOOK(prefix, exchange, suffix, type, UPDATE_EXCHANGE)                                   \
    UPDATE_HOOK(prefix, fetch_add, suffix, type, UPDATE_ADD)                                       \
    UPDATE_HOOK(prefix, fetch_sub, suffix, type, UPDATE_SUB)                                       \
    UPDATE_HOOK(prefix, fetch_and, suffix, type, UPDATE_AND)                                       \
    UPDATE_HOOK(prefix, fetch_or, suffix, type, UPDATE_OR)                                         \
    UPDATE_HOOK(prefix, fetch_xor, suffix, type, UPDATE_XOR)                                       \
    UPDATE_HOOK(prefix, fetch_nand, suffix, type, UPDATE_NAND)

#define EXCHANGE_HOOK(name, type, weak)                                                            \
    EXPORT(int, name, void *address, void *expected, type desired, int order, int on_failure)      \
    {                                                                                              \
        ENTER();                                                                                   \
        return compare_exchange(address, sizeof(type), expected, desired, order, on_failure,       \
                                weak);                                                             \
    }

/* clang sends weak and strong alike to the last, so with it none fails spuriously. */
#define SANITIZER_HOOKS(prefix, type)                                                              \
    COMMON_HOOKS(prefix, , type)                                                                   \
    EXCHANGE_HOOK(prefix##compare_exchange_strong, type, false)                                    \
    EXCHANGE_HOOK(prefix##compare_exchange_weak, type, true)                                       \
    EXPORT(type, prefix##compare_exchange_val, void *address, type expected, type desired,         \
           int order, int on_failure)                                                              \
    {                                                                                              \
        ENTER();                                                                                   \
        compare_exchange(address, sizeof(type), &expected, desired, order, on_failure, false);     \
        return expected;                                                                           \
    }

SANITIZER_HOOKS(__tsan_atomic8_, uint8_t)
SANITIZER_HOOKS(__tsan_atomic16_, uint16_t)
SANITIZER_HOOKS(__tsan_atomic32_, uint32_t)
SANITIZER_HOOKS(__tsan_atomic64_, uint64_t)
SANITIZER_HOOKS(__tsan_atomic128_, atomic_value)

COMMON_HOOKS(__wrap___atomic_, _16, atomic_value)
EXCHANGE_HOOK(__wrap___atomic_compare_exchange_16, atomic_value, false)

EXPORT(void, __tsan_atomic_thread_fence, int given)
{
    ENTER();
    step(NULL);
    memory_order order = order_in_force(OPERATION_FENCE, given);
    TELL(STORY_DETAIL, "passes a fence (%s)", order_name(order));
    model_fence(order);
}

/* Each thread runs in program order already. */
EXPORT(void, __tsan_atomic_signal_fence, int order) { (void)order; }

static size_t checked_size(size_t size)
{
    if (size > sizeof(atomic_value))
        unmodelled("an atomic operation on more than 16 bytes");
    return size;
}

WRAP(void, __atomic_load, size_t size, const void *address, void *result, int order)
{
    ENTER();
    memory_write((uintptr_t)result, size, load(address, checked_size(size), order));
}

WRAP(void, __atomic_store, size_t size, void *address, const void *value, int order)
{
    ENTER();
    store_value(address, size, memory_read((uintptr_t)value, checked_size(size)), order);
}

WRAP(void, __atomic_exchange, size_t size, void *address, const void *value, void *old, int order)
{
    ENTER();
    atomic_value operand = memory_read((uintptr_t)value, checked_size(size));
    memory_write((uintptr_t)old, size, update(address, size, UPDATE_EXCHANGE, operand, order));
}

WRAP(bool, __atomic_compare_exchange, size_t size, void *address, void *expected,
     const void *desired, int order, int on_failure)
{
    ENTER();
    atomic_value value = memory_read((uintptr_t)desired, checked_size(size));
    return compare_exchange(address, size, expected, value, order, on_failure, false);
}

WRAP(bool, __atomic_is_lock_free, size_t size, const void *address)
{
    (void)address;
    return size <= sizeof(atomic_value);
}

WRAP(void, __atomic_feraiseexcept, int exceptions) { (void)exceptions; }
