/* The pool's allocations: makes one fail, and finds those that are left and unreachable. Only calls
 * from the pool's own code come here, so what libc keeps for itself is never counted. */
#include "verify/threads/threads.h"

#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define BUCKETS (1 << 16)
#define MOST_BLOCKS (1 << 22)

typedef struct block {
    uintptr_t start, allocated_at;
    size_t size;
    unsigned next; /* in its bucket or among the spare records; 0 ends a list */
    bool is_reached;
} block;

/* Mapped, since a static table would itself make every block reachable. */
static struct registry {
    unsigned buckets[BUCKETS], spare, used, live;
    block blocks[MOST_BLOCKS], sorted[MOST_BLOCKS];
    block *to_scan[MOST_BLOCKS];
} * heap;

static atomic_flag lock = ATOMIC_FLAG_INIT;

static unsigned *bucket_of(uintptr_t start) { return &heap->buckets[(start >> 4) % (BUCKETS - 1)]; }

static void *remember(void *start, size_t size, uintptr_t caller)
{
    if (!start || !the_sanitizer.finds_leaks || in_forked_child)
        return start;
    spin_lock(&lock);
    if (!heap)
        heap = mmap(NULL, sizeof *heap, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (heap == MAP_FAILED || heap->used == MOST_BLOCKS - 1)
        protocol_unchecked("there is no room to follow the pool's allocations");
    unsigned index = heap->spare ? heap->spare : ++heap->used,
             *bucket = bucket_of((uintptr_t)start);
    heap->spare = heap->spare ? heap->blocks[index].next : 0;
    heap->blocks[index] = (block){(uintptr_t)start, caller, size, *bucket};
    *bucket = index;
    heap->live++;
    spin_unlock(&lock);
    return start;
}

static block forget(void *start)
{
    block gone = {0};
    if (!start || !the_sanitizer.finds_leaks || in_forked_child)
        return gone;
    spin_lock(&lock);
    for (unsigned *link = heap ? bucket_of((uintptr_t)start) : NULL; link && *link;) {
        unsigned index = *link;
        if (heap->blocks[index].start != (uintptr_t)start) {
            link = &heap->blocks[index].next;
            continue;
        }
        gone = heap->blocks[index];
        *link = gone.next;
        heap->blocks[index] = (block){.next = heap->spare};
        heap->spare = index;
        heap->live--;
    }
    spin_unlock(&lock);
    return gone;
}

static bool is_refused(void)
{
    if (!call_must_fail(CALL_ALLOCATE))
        return false;
    errno = ENOMEM;
    return true;
}

WRAP(void *, malloc, (size_t size))
{
    SHOW_CALLER();
    return is_refused() ? NULL : remember(__real_malloc(size), size, CALLER);
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    SHOW_CALLER();
    return is_refused() ? NULL : remember(__real_calloc(count, size), count * size, CALLER);
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    /* C17 and glibc take a size that is no multiple of the alignment, but the sanitizers do not. */
    size_t whole = alignment ? (size + alignment - 1) / alignment * alignment : size;
    return is_refused() ? NULL : remember(__real_aligned_alloc(alignment, whole), size, CALLER);
}

WRAP(void *, memalign, (size_t alignment, size_t size))
{
    return is_refused() ? NULL : remember(__real_memalign(alignment, size), size, CALLER);
}

WRAP(int, posix_memalign, (void **start, size_t alignment, size_t size))
{
    int error = is_refused() ? ENOMEM : __real_posix_memalign(start, alignment, size);
    if (!error)
        remember(*start, size, CALLER);
    return error;
}

void *__real_realloc(void *, size_t);

static void *resize(void *old, size_t size, uintptr_t caller)
{
    if (size && is_refused())
        return NULL;
    block was = forget(old);
    void *moved = __real_realloc(old, size);
    if (!moved && size && was.start)
        remember(old, was.size, was.allocated_at);
    return remember(moved, size, caller);
}

WRAP(void *, realloc, (void *old, size_t size))
{
    SHOW_CALLER();
    return resize(old, size, CALLER);
}

WRAP(void *, reallocarray, (void *old, size_t count, size_t size))
{
    size_t total;
    if (!__builtin_mul_overflow(count, size, &total))
        return resize(old, total, CALLER);
    errno = ENOMEM;
    return NULL;
}

WRAP(void, free, (void *start))
{
    SHOW_CALLER();
    forget(start);
    __real_free(start);
}

/* ---- Reachability, conservatively: any word that points into a block keeps it. ---- */

static size_t sorted_count, scan_count;

static int by_start(const void *left, const void *right)
{
    const block *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static void reach(uintptr_t word)
{
    word &= ((uintptr_t)1 << 48) - 1; /* a lock-free list may keep a tag in the top bits */
    if (word < heap->sorted[0].start)
        return;
    size_t low = 0;
    for (size_t high = sorted_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(heap->sorted[middle].start <= word ? &low : &high) = middle;
    }
    block *found = &heap->sorted[low];
    if (word - found->start <= found->size && !found->is_reached) {
        found->is_reached = true;
        heap->to_scan[scan_count++] = found;
    }
}

static void scan(uintptr_t start, size_t size)
{
    size_t width = sizeof(uintptr_t);
    for (uintptr_t at = (start + width - 1) / width * width; at + width <= start + size;
         at += width)
        reach(*(const volatile uintptr_t *)at);
}

/* The first object is the program, which holds the pool's statics. */
static int scan_program(struct dl_phdr_info *program, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    for (int i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
            scan(program->dlpi_addr + segment->p_vaddr, segment->p_memsz);
        if (segment->p_type == PT_TLS && program->dlpi_tls_data)
            scan((uintptr_t)program->dlpi_tls_data, segment->p_memsz);
    }
    return 1;
}

static void mark_reachable(void)
{
    qsort(heap->sorted, sorted_count, sizeof(block), by_start);
    dl_iterate_phdr(scan_program, NULL);
    for (pthread_key_t key = 0; key < 1024; key++)
        reach((uintptr_t)pthread_getspecific(key));
    while (scan_count) {
        const block *next = heap->to_scan[--scan_count];
        scan(next->start, next->size);
    }
}

void heap_check_leftovers(void)
{
    if (!heap || !heap->live)
        return;
    sorted_count = 0;
    /* A prebuilt library may have freed a block unseen. */
    for (const block *each = heap->blocks + 1; each <= heap->blocks + heap->used; each++)
        if (each->start && the_sanitizer.is_allocated((void *)each->start))
            heap->sorted[sorted_count++] = *each;
    if (sorted_count)
        mark_reachable();
    for (const block *each = heap->sorted; each < heap->sorted + sorted_count; each++) {
        if (each->is_reached)
            continue;
        char message[128];
        snprintf(message, sizeof message, "%zu bytes allocated at @%#lx were never freed",
                 each->size, (unsigned long)each->allocated_at);
        run_fails(FINDING_LEAK, 0, message);
        run_ends();
    }
}
