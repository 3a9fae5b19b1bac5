#include "measure/child/room.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

static void *stay(void *unused)
{
    pause(); /* no signal has a handler, so it never returns */
    return unused;
}

static json_t *shortage(json_t *text) { return json_pack("{so}", "error", text); }

json_t *room_check(unsigned threads, double bytes)
{
    pthread_t thread;
    for (unsigned started = 0; started < threads; started++)
        if (pthread_create(&thread, NULL, stay, NULL) != 0)
            return shortage(json_sprintf(
                "this machine gives a process only %u of %u threads (see ulimit -u and -v)",
                started, threads));
    if (bytes > 0 &&
        mmap(NULL, (size_t)bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
        return shortage(
            json_sprintf("this machine has no %.0f MiB of memory for a process (see ulimit -v)",
                         bytes / 0x1p20));
    return json_object();
}
