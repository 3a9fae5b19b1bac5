/* Tells a hang from a slow machine, by what the kernel says of each thread and not by the clock.
 * A deadlock is every thread asleep in a wait that only another can end. Anything else is a hang
 * once no task has moved for seconds in which every thread slept or had the CPU. */
#include "verify/threads/threads.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TICK_MS 20
#define DEADLOCK_TICKS 5
#define HANG_TICKS 250
#define CHANCE_MS 2000   /* that each thread must have had before a hang */
#define WORTH_OF_CPU 5   /* a millisecond on the CPU is as good a chance as this many asleep */
#define MOST_WATCHED 256 /* threads */

typedef struct kernel_view {
    bool is_asleep;
    long cpu_ms;
} kernel_view;

typedef struct watched {
    int tid;
    long first_cpu_ms, asleep_ms;
} watched;

typedef struct stall {
    unsigned ticks, still_ticks;
    uint64_t waits;
    size_t count;
    watched threads[MOST_WATCHED];
} stall;

static int own_tid;
static size_t bystanders; /* the first thread, this one and the sanitizer's */

static bool look_at(int tid, kernel_view *view)
{
    char path[64], text[512] = "", state;
    snprintf(path, sizeof path, "/proc/self/task/%d/stat", tid);
    /* Past the sanitizer, which would take the reuse of a descriptor for a race. */
    long file = system_call(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    system_call(SYS_read, file, text, sizeof text - 1);
    system_call(SYS_close, file);
    const char *after_name = strrchr(text, ')');
    long user, kernel;
    /* NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers */
    if (!after_name || sscanf(after_name, ") %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld %ld",
                              &state, &user, &kernel) != 3)
        return false;
    *view = (kernel_view){state == 'S', (user + kernel) * 1000 / sysconf(_SC_CLK_TCK)};
    return true;
}

/* Returns how many threads there are, and fills in the first MOST_WATCHED if asked. */
static size_t list_threads(watched *threads)
{
    _Alignas(struct dirent64) char entries[4096];
    size_t count = 0;
    long folder = system_call(SYS_openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        protocol_unchecked("/proc is not mounted, so a hang cannot be told from a slow machine");
    for (long size; (size = system_call(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            int tid = (int)strtol(entry->d_name, NULL, 10);
            if (tid && threads && count < MOST_WATCHED)
                threads[count] = (watched){tid, -1, 0};
            count += tid != 0;
            at += entry->d_reclen;
        }
    }
    system_call(SYS_close, folder);
    return count;
}

/* The scenario's thread polls for the end of the pool's threads, but that wakes nobody. */
static bool only_threads_are_left(void)
{
    const char *what = crew_member(0)->waits_for;
    return what == crew_awaited_ends;
}

static bool all_wait_for_each_other(uint64_t *waits)
{
    size_t known = 0;
    *waits = 0;
    for (unsigned i = 0; i < crew_size(); i++) {
        member *thread = crew_member(i);
        if (!member_is_alive(thread))
            continue;
        kernel_view view;
        bool polls = i == 0 && only_threads_are_left();
        if (!thread->waits_for || thread->wait_ends ||
            !(polls || (look_at(thread->tid, &view) && view.is_asleep)))
            return false;
        known++;
        *waits += thread->waits;
    }
    bool is_about_to_see_ends = known == 1 && only_threads_are_left();
    return !is_about_to_see_ends && known + bystanders == list_threads(NULL);
}

static bool all_had_their_chance(stall *now)
{
    bool all = true;
    for (watched *thread = now->threads; thread < now->threads + now->count; thread++) {
        kernel_view view;
        if (thread->tid == own_tid || !look_at(thread->tid, &view))
            continue;
        if (thread->first_cpu_ms < 0)
            thread->first_cpu_ms = view.cpu_ms;
        thread->asleep_ms += view.is_asleep ? TICK_MS : 0;
        all &= thread->asleep_ms + WORTH_OF_CPU * (view.cpu_ms - thread->first_cpu_ms) >= CHANCE_MS;
    }
    return all;
}

static _Noreturn void report_hang(finding_kind kind, const char *message)
{
    if (only_threads_are_left())
        run_fails(FINDING_LEAK, 0, "a thread of the pool never ends, though destroy has returned");
    else
        run_fails(kind, 0, message);
    for (unsigned i = 0, shown = 0; i < crew_size() && shown < 16; i++) {
        member *thread = crew_member(i);
        if (!member_is_alive(thread))
            continue;
        char name[32], state[128];
        const char *what = thread->waits_for;
        uintptr_t frames[CREW_FRAMES];
        size_t count = 0;
        while (count < CREW_FRAMES && (frames[count] = thread->frames[count]))
            count++;
        member_name(thread, name);
        snprintf(state, sizeof state, what ? "waits for %s" : "runs%s", what ? what : "");
        protocol_thread(name, state, frames, count);
        shown++;
    }
    run_ends();
}

static void watch_stall(stall *now)
{
    if (now->ticks++ == 0) {
        size_t count = list_threads(now->threads);
        now->count = count < MOST_WATCHED ? count : MOST_WATCHED;
    }
    uint64_t waits;
    bool is_still = all_wait_for_each_other(&waits) && waits == now->waits;
    now->waits = waits;
    now->still_ticks = is_still ? now->still_ticks + 1 : 0;
    if (now->still_ticks == DEADLOCK_TICKS)
        report_hang(FINDING_DEADLOCK, "every thread waits, and none is left to wake the others");
    if (all_had_their_chance(now) && now->ticks >= HANG_TICKS)
        report_hang(FINDING_LIVELOCK, "no task has started or ended for 5 s, though every thread "
                                      "had its turn");
}

static void *watch(void *unused)
{
    static stall now;
    own_tid = (int)system_call(SYS_gettid);
    for (uint64_t seen = 0, tick = 1;; tick++) {
        nap(TICK_MS * 1000L);
        if (tick % 100 == 0)
            protocol_alive();
        uint64_t made = progress_made + (sanitizer_other_progress ? sanitizer_other_progress() : 0);
        if (made == seen)
            watch_stall(&now);
        else
            now.ticks = now.still_ticks = 0;
        seen = made;
    }
    return unused;
}

void watchdog_start(void)
{
    bystanders = list_threads(NULL);
    start_bystander(watch, NULL);
}
