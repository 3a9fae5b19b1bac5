/* The hooks that -fsanitize=thread puts before plain and volatile accesses, and the functions of
 * libc that access memory for the pool. */
#include "explore/calls/world.h"
#include "explore/core/scheduler.h"
#include "explore/core/spin.h"
#include "explore/memory/shadow.h"
#include "explore/memory/volatile.h"

#include <string.h>

#define CALLER ((uintptr_t)__builtin_return_address(0))

#define PLAIN_HOOK(name, size, kind)                                                               \
    EXPORT(void, name, const void *address)                                                        \
    {                                                                                              \
        shadow_access((uintptr_t)address, size, kind, CALLER);                                     \
    }

#define PLAIN_HOOKS(prefix, size)                                                                  \
    PLAIN_HOOK(prefix##read##size, size, ACCESS_READ)                                              \
    PLAIN_HOOK(prefix##write##size, size, ACCESS_WRITE)

PLAIN_HOOKS(__tsan_, 1)
PLAIN_HOOKS(__tsan_, 2)
PLAIN_HOOKS(__tsan_, 4)
PLAIN_HOOKS(__tsan_, 8)
PLAIN_HOOKS(__tsan_, 16)
PLAIN_HOOKS(__tsan_unaligned_, 2)
PLAIN_HOOKS(__tsan_unaligned_, 4)
PLAIN_HOOKS(__tsan_unaligned_, 8)
PLAIN_HOOKS(__tsan_unaligned_, 16)

static void read_volatile(const void *address, size_t size)
{
    step(address);
    volatile_read(&(atomic_access){(uintptr_t)address, size, memory_order_relaxed, true});
    spin_remember_load(current->site, address);
}

static void write_volatile(const void *address, size_t size)
{
    step(address);
    volatile_write(&(atomic_access){(uintptr_t)address, size, memory_order_relaxed, true});
}

#define VOLATILE_HOOKS(prefix, size)                                                               \
    EXPORT(void, prefix##volatile_read##size, const void *address)                                 \
    {                                                                                              \
        if (spin_skips_load(CALLER, address))                                                      \
            return;                                                                                \
        ENTER();                                                                                   \
        read_volatile(address, size);                                                              \
    }                                                                                              \
    EXPORT(void, prefix##volatile_write##size, const void *address)                                \
    {                                                                                              \
        ENTER();                                                                                   \
        write_volatile(address, size);                                                             \
    }

VOLATILE_HOOKS(__tsan_, 1)
VOLATILE_HOOKS(__tsan_, 2)
VOLATILE_HOOKS(__tsan_, 4)
VOLATILE_HOOKS(__tsan_, 8)
VOLATILE_HOOKS(__tsan_, 16)
VOLATILE_HOOKS(__tsan_unaligned_, 2)
VOLATILE_HOOKS(__tsan_unaligned_, 4)
VOLATILE_HOOKS(__tsan_unaligned_, 8)
VOLATILE_HOOKS(__tsan_unaligned_, 16)

static void access_bytes(const void *start, size_t size, unsigned kind, uintptr_t site)
{
    if (size > 0)
        shadow_access((uintptr_t)start, size, kind, site);
}

EXPORT(void, __tsan_read_range, const void *start, size_t size)
{
    access_bytes(start, size, ACCESS_READ, CALLER);
}

EXPORT(void, __tsan_write_range, const void *start, size_t size)
{
    access_bytes(start, size, ACCESS_WRITE, CALLER);
}

WRAP(void *, memmove, void *to, const void *from, size_t size)
{
    access_bytes(from, size, ACCESS_READ, CALLER);
    access_bytes(to, size, ACCESS_WRITE, CALLER);
    return memmove(to, from, size);
}

WRAP(void *, memset, void *to, int byte, size_t size)
{
    access_bytes(to, size, ACCESS_WRITE, CALLER);
    return memset(to, byte, size);
}

EXPORT_ALIAS(__wrap_memcpy, __wrap_memmove);
EXPORT_ALIAS(__tsan_memcpy, __wrap_memmove); /* since clang 16 */
EXPORT_ALIAS(__tsan_memmove, __wrap_memmove);
EXPORT_ALIAS(__tsan_memset, __wrap_memset);

/* Backtraces come from frame pointers, which cost less. */
EXPORT(void, __tsan_func_entry, void *caller) { (void)caller; }
EXPORT(void, __tsan_func_exit, void) {}
EXPORT_ALIAS(__tsan_init, __tsan_func_exit);

/* Under clang a pool can still tell that it is instrumented, and may put these in the place of its
 * fences. So they are believed, whatever their address. */
EXPORT(void, __tsan_acquire, void) { acquire_from(&world.annotated); }
EXPORT(void, __tsan_release, void) { release_to(&world.annotated); }
