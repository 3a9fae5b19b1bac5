#include "measure/child/usage.h"

#include <poolbench/base.h>

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static clockid_t clocks[2 * PB_MAX_WORKERS];
static size_t clock_count;

/* The kernel's encoding, as pthread_getcpuclockid makes it: the scheduler's clock of one thread. */
static clockid_t clock_of_thread(long id) { return (clockid_t)(~(unsigned)id << 3 | 6); }

void cpu_clocks_list(void)
{
    clock_count = 0;
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return;
    const struct dirent *entry;
    while (clock_count < sizeof clocks / sizeof *clocks && (entry = readdir(threads))) {
        long id = strtol(entry->d_name, NULL, 10);
        if (id > 0 && id != gettid())
            clocks[clock_count++] = clock_of_thread(id);
    }
    closedir(threads);
}

void cpu_clocks_flush(void)
{
    struct timespec unused;
    for (size_t i = 0; i < clock_count; i++)
        clock_gettime(clocks[i], &unused);
}

double peak_rss_kib(void)
{
    static const char key[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "re");
    if (!status)
        return 0;
    char line[256];
    long peak = 0;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, key, strlen(key)) == 0)
            peak = strtol(line + strlen(key), NULL, 10);
    fclose(status);
    return (double)peak;
}
