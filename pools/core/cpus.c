/* How many CPUs this process may use. */
#include "core/cpus.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>

static bool read_line(const char *folder, const char *name, char *line, int size)
{
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool read = fgets(line, size, file) != NULL;
    fclose(file);
    return read;
}

/* Version 2 holds "QUOTA PERIOD" in one file, and version 1 has a file for each. No limit is
 * written "max" or -1. */
static size_t folder_quota(const char *folder)
{
    char quota_text[64], period_text[64], *rest;
    if (!read_line(folder, "cpu.max", quota_text, sizeof quota_text) &&
        !read_line(folder, "cpu.cfs_quota_us", quota_text, sizeof quota_text))
        return UINT_MAX;
    long quota = strtol(quota_text, &rest, 10);
    bool apart = read_line(folder, "cpu.cfs_period_us", period_text, sizeof period_text);
    long period = strtol(apart ? period_text : rest, NULL, 10);
    return quota > 0 && period > 0 ? (size_t)((quota + period - 1) / period) : UINT_MAX;
}

/* A group is bound by each of its ancestors too. */
static size_t group_quota(const char *mount, const char *controllers, const char *group)
{
    char folder[PATH_MAX];
    size_t root_length = (size_t)snprintf(NULL, 0, "%s/%s", mount, controllers);
    snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group);
    size_t cpus = folder_quota(folder);
    for (char *slash; (slash = strrchr(folder, '/')) && (size_t)(slash - folder) >= root_length;) {
        *slash = '\0';
        cpus = pb__min(cpus, folder_quota(folder));
    }
    return cpus;
}

unsigned pb__cgroup_quota(const char *membership_file, const char *mount)
{
    size_t cpus = UINT_MAX;
    FILE *file = fopen(membership_file, "re");
    if (!file)
        return UINT_MAX;
    /* A line is ID:CONTROLLERS:GROUP, and version 2 names no controllers. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (group && (!*controllers || strstr(controllers, "cpu")))
            cpus = pb__min(cpus, group_quota(mount, controllers, group));
    }
    fclose(file);
    return (unsigned)cpus;
}

static unsigned quota;
static void read_quota(void) { quota = pb__cgroup_quota("/proc/self/cgroup", "/sys/fs/cgroup"); }

unsigned pb_usable_cpus(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_quota);
    cpu_set_t sets[8] = {0}; /* room for the 8,192 CPUs that Linux allows */
    sched_getaffinity(0, sizeof sets, sets);
    return (unsigned)pb__max(1, pb__min((size_t)CPU_COUNT_S(sizeof sets, sets), quota));
}
