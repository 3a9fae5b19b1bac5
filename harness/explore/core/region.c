#include "explore/core/region.h"

#include "verify/protocol.h"

#include <string.h>
#include <sys/mman.h>

#define WORTH_A_SYSTEM_CALL ((size_t)2 << 20)

void *region_reserve(uintptr_t address, size_t size)
{
    void *start = mmap((void *)address, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED || (address && start != (void *)address))
        protocol_unchecked("explore cannot reserve its address space (is `ulimit -v` set?)");
    return start;
}

void region_zero(void *start, size_t size)
{
    if (size < WORTH_A_SYSTEM_CALL) {
        memset(start, 0, size);
        return;
    }
    size_t head = round_up((uintptr_t)start, LARGEST_PAGE) - (uintptr_t)start;
    size_t pages = (size - head) & ~(LARGEST_PAGE - 1);
    memset(start, 0, head);
    if (madvise((char *)start + head, pages, MADV_DONTNEED) != 0)
        memset((char *)start + head, 0, pages);
    memset((char *)start + head + pages, 0, size - head - pages);
}
