#include "core/heavy_fence.h"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

bool pb__heavy_fence_register(void)
{
    return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

bool pb__heavy_fence(void)
{
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0)
        return true;
    /* A seccomp filter came after the pool. Processors drain their stores within microseconds, and
     * two of the slowest timer ticks are far beyond that. */
    struct timespec rest = {.tv_nsec = 20000000};
    while (nanosleep(&rest, &rest) != 0 && errno == EINTR) {
    }
    return false;
}
