/* malloc and anonymous mmap, on the schedule's own heap. What libc allocates for itself, as in
 * asprintf, stays libc's. */
#include "explore/calls/wait.h"
#include "explore/calls/world.h"
#include "explore/core/outcome.h"
#include "explore/core/scheduler.h"
#include "explore/memory/heap.h"
#include "explore/memory/shadow.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define IMPOSSIBLE_SIZE ((size_t)1 << 46)

static void *allocate(size_t size, size_t alignment, bool zeroed)
{
    if (size >= IMPOSSIBLE_SIZE || call_must_fail(CALL_ALLOCATE)) {
        errno = ENOMEM;
        return NULL;
    }
    return heap_allocate(size, alignment > HEAP_GRAIN ? alignment : HEAP_GRAIN, zeroed);
}

static size_t product(size_t count, size_t size)
{
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total;
}

static void release(void *pointer)
{
    if (heap_holds(pointer)) {
        heap_free(heap_block_to_free(pointer));
    } else if (pointer) {
        shadow_forget((uintptr_t)pointer, malloc_usable_size(pointer));
        free(pointer);
    }
}

static void *reallocate(void *old, size_t size)
{
    if (!old)
        return allocate(size, 0, false);
    if (!heap_holds(old))
        return realloc(old, size);
    heap_block *block = heap_block_to_free(old);
    void *moved = size ? allocate(size, 0, false) : NULL;
    if (moved)
        memcpy(moved, old, size < block->size ? size : block->size);
    if (moved || size == 0)
        heap_free(block);
    return moved;
}

static void *allocate_aligned(size_t alignment, size_t size)
{
    if (!has_several(alignment))
        return allocate(size, alignment, false);
    errno = EINVAL;
    return NULL;
}

static char *duplicate(const char *text, size_t length)
{
    char *copy = allocate(length + 1, 0, true);
    return copy ? memcpy(copy, text, length) : NULL;
}

static size_t page_size(void) { return (size_t)getpagesize(); }

MODEL(void *, malloc, (size_t size), allocate(size, 0, false))
MODEL(void *, calloc, (size_t count, size_t size), allocate(product(count, size), 0, true))
MODEL(void *, realloc, (void *old, size_t size), reallocate(old, size))
MODEL(void *, reallocarray, (void *old, size_t count, size_t size),
      reallocate(old, product(count, size)))
MODEL(void *, aligned_alloc, (size_t alignment, size_t size), allocate_aligned(alignment, size))
EXPORT_ALIAS(__wrap_memalign, __wrap_aligned_alloc);
MODEL(void *, valloc, (size_t size), allocate(size, page_size(), false))
MODEL(char *, strdup, (const char *text), duplicate(text, strlen(text)))
MODEL(char *, strndup, (const char *text, size_t most), duplicate(text, strnlen(text, most)))
MODEL(size_t, malloc_usable_size, (void *pointer),
      heap_holds(pointer) ? heap_block_to_free(pointer)->size : malloc_usable_size(pointer))

WRAP(int, posix_memalign, void **result, size_t alignment, size_t size)
{
    ENTER();
    if (has_several(alignment) || alignment < sizeof(void *))
        return EINVAL;
    void *block = allocate(size, alignment, false);
    if (block)
        *result = block;
    return block ? 0 : ENOMEM;
}

WRAP(void, free, void *pointer)
{
    ENTER();
    release(pointer);
}

WRAP(void *, mmap, void *wanted, size_t size, int protection, int flags, int file, off_t offset)
{
    ENTER();
    if (!(flags & MAP_ANONYMOUS))
        unmodelled("mmap of a file");
    (void)protection, (void)file, (void)offset;
    if (flags & MAP_FIXED) {
        if (!heap_holds(wanted))
            unmodelled("mmap at a fixed address");
        region_zero(wanted, size);
        return wanted;
    }
    void *start = allocate(round_up(size, page_size()), page_size(), true);
    return start ? start : MAP_FAILED;
}
EXPORT_ALIAS(__wrap_mmap64, __wrap_mmap);

/* A mapping counts as freed once all of it has been unmapped. */
WRAP(int, munmap, void *start, size_t size)
{
    ENTER();
    heap_block *block = heap_holds(start) ? heap_block_near((uintptr_t)start) : NULL;
    if (!block || size == 0)
        return with_errno(EINVAL);
    block->unmapped += round_up(size, page_size());
    if (block->unmapped >= block->size)
        heap_free(heap_block_to_free((void *)block->start));
    return 0;
}

WRAP(int, madvise, void *start, size_t size, int advice)
{
    ENTER();
    if (advice == MADV_DONTNEED && heap_holds(start) && size > 0) {
        shadow_access((uintptr_t)start, size, ACCESS_WRITE, current->site);
        region_zero(start, size);
    }
    return 0;
}

WRAP(int, mprotect, void) { return 0; }
