#include "source/shortage.h"

#include <sys/resource.h>

gboolean memory_is_capped(void)
{
    struct rlimit space, data;
    return getrlimit(RLIMIT_AS, &space) == 0 && getrlimit(RLIMIT_DATA, &data) == 0 &&
           (space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY);
}

const char *shortage_behind(const char *complaint)
{
    static const struct {
        const char *pattern, *cause;
        gboolean needs_cap;
    } signs[] = {
        {": '?(No space left on device|Disk quota exceeded|File too large)'?$|: File size limit|"
         "fatal error: (when writing output|error writing) to ", /* gcc may give a stale errno */
         "there is no room in the cache or in TMPDIR; XDG_CACHE_HOME moves the cache"},
        {"(temporary file|/draft-\\w+).*: '?(Read-only file system|Permission denied)'?$",
         "the cache or TMPDIR cannot be written"},
        {": (Resource temporarily unavailable|Too many open files)$",
         "there is a limit on processes or open files"},
        {"^\\S+: (out of memory|.*memory exhausted)|^virtual memory exhausted|^LLVM ERROR: out of "
         "memory|: (Cannot allocate memory|Killed)( signal .*)?$",
         "memory ran out"},
        {"internal compiler error|failed to map segment|failed due to signal",
         "memory is capped by `ulimit -v` or `ulimit -d`", TRUE},
        {"^\\S+: (fatal )?error: (cannot execute|unable to execute command|cannot find .ld)|"
         "internal compiler error",
         "a part of the compiler is missing or broken"}};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if ((!signs[i].needs_cap || memory_is_capped()) &&
            g_regex_match_simple(signs[i].pattern, complaint, G_REGEX_RAW | G_REGEX_MULTILINE, 0))
            return signs[i].cause;
    return NULL;
}
