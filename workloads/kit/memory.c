#include "kit/memory.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static double limit_in_file(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    unsigned long long bytes;
    bool is_number = fscanf(file, "%llu", &bytes) == 1; /* or "max" */
    fclose(file);
    return is_number ? (double)bytes : INFINITY;
}

double memory_limit(void)
{
    double limit = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0)
        limit = fmin(limit, (double)address_space.rlim_cur);
    limit = fmin(limit, limit_in_file("/sys/fs/cgroup/memory.max"));
    return fmin(limit, limit_in_file("/sys/fs/cgroup/memory/memory.limit_in_bytes"));
}
