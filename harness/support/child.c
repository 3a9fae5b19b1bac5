#include "support/child.h"

#include "support/clock.h"
#include "support/interrupt.h"
#include "support/spawn.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define TICK_SECONDS 0.1
/* A longer gap between two looks means that we were suspended, and perhaps the child too. */
#define LONGEST_TICK_SECONDS 1.0

typedef struct child {
    process process;
    void *tag;
    GString *text[STREAM_COUNT];
    double stall_seconds, limit_seconds;
    double started_at, looked_at, age, quiet;
    bool progressed, interruptible;
} child;

struct child_set {
    GPtrArray *children;
};

/* Takes one buffer's worth, so that a flood cannot starve the watchdog. False if there was none. */
static bool read_stream(child *self, int stream)
{
    int *fd = &self->process.streams[stream];
    char buffer[1 << 16];
    ssize_t count = *fd < 0 ? -1 : read(*fd, buffer, sizeof buffer);
    if (count == 0) {
        close(*fd);
        *fd = -1;
    }
    if (count <= 0)
        return false;
    self->progressed |= stream == STREAM_REPORT;
    size_t limit = stream == STREAM_REPORT ? CHILD_REPORT_LIMIT : CHILD_OUTPUT_LIMIT;
    size_t room = limit - self->text[stream]->len;
    g_string_append_len(self->text[stream], buffer, MIN(count, (ssize_t)room));
    return room > 0;
}

/* Whether the child's time is over, and why. */
static bool look_at(child *self, child_end *end)
{
    for (int i = 0; i < STREAM_COUNT; i++)
        read_stream(self, i);
    if (process_has_ended(&self->process)) {
        *end = CHILD_EXITED;
        return true;
    }
    double now = clock_seconds();
    double passed = MIN(now - self->looked_at, LONGEST_TICK_SECONDS);
    self->looked_at = now;
    self->age += passed;
    self->quiet = self->progressed ? 0 : self->quiet + passed;
    bool watched = self->stall_seconds > 0;
    bool alive = self->progressed || !watched;
    self->progressed = false;

    if (self->interruptible && interrupted())
        *end = CHILD_INTERRUPTED;
    else if (watched && self->quiet >= self->stall_seconds)
        *end = CHILD_STALLED;
    else if (alive && self->limit_seconds > 0 && self->age >= self->limit_seconds)
        *end = CHILD_OVER_LIMIT;
    else
        return false;
    return true;
}

/* Frees `self`. */
static child_result *finish(child *self, child_end end)
{
    int status = process_reap(&self->process);
    for (int i = 0; i < STREAM_COUNT; i++)
        while (read_stream(self, i))
            continue;
    child_result *result = g_new(child_result, 1);
    *result = (child_result){.end = end,
                             .seconds = clock_seconds() - self->started_at,
                             .out = self->text[STREAM_OUT],
                             .err = self->text[STREAM_ERR],
                             .report = self->text[STREAM_REPORT]};
    if (end == CHILD_EXITED) {
        result->end = WIFSIGNALED(status) ? CHILD_SIGNALLED : CHILD_EXITED;
        result->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    }
    process_close(&self->process);
    g_free(self);
    return result;
}

/* SIGCHLD needs a handler to end a ppoll. */
static void wake(int signal_number) { (void)signal_number; }

child_set *child_set_new(void)
{
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake, .sa_flags = SA_RESTART}, NULL);
    child_set *set = g_new(child_set, 1);
    set->children = g_ptr_array_new();
    return set;
}

void child_set_free(child_set *set)
{
    for (unsigned i = 0; i < set->children->len; i++)
        child_result_free(finish(set->children->pdata[i], CHILD_INTERRUPTED));
    g_ptr_array_unref(set->children);
    g_free(set);
}

gboolean child_set_start(child_set *set, const child_spec *spec, void *tag, GError **error)
{
    g_autofree child *self = g_new(child, 1);
    *self = (child){.tag = tag,
                    .stall_seconds = spec->stall_seconds,
                    .limit_seconds = spec->limit_seconds,
                    .interruptible = !interrupted()};
    self->started_at = self->looked_at = clock_seconds();
    if (!process_start(&self->process, spec, error))
        return FALSE;
    for (int i = 0; i < STREAM_COUNT; i++)
        self->text[i] = g_string_new(NULL);
    g_ptr_array_add(set->children, g_steal_pointer(&self));
    return TRUE;
}

unsigned child_set_running(const child_set *set) { return set->children->len; }

static child_result *take_ended(child_set *set, void **tag)
{
    for (unsigned i = 0; i < set->children->len; i++) {
        child *self = set->children->pdata[i];
        child_end end;
        if (!look_at(self, &end))
            continue;
        if (tag)
            *tag = self->tag;
        return finish(g_ptr_array_remove_index(set->children, i), end);
    }
    return NULL;
}

static void wait_for_news(const child_set *set, double seconds, const sigset_t *mask)
{
    nfds_t count = set->children->len * STREAM_COUNT;
    g_autofree struct pollfd *fds = g_new(struct pollfd, count);
    for (nfds_t i = 0; i < count; i++) {
        const child *self = set->children->pdata[i / STREAM_COUNT];
        fds[i] = (struct pollfd){.fd = self->process.streams[i % STREAM_COUNT], .events = POLLIN};
    }
    ppoll(fds, count, &(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, mask);
}

child_result *child_set_wait(child_set *set, double seconds, void **tag)
{
    /* Blocked outside ppoll, so that an exit just after a look still ends the wait. */
    sigset_t exits, usual;
    sigemptyset(&exits);
    sigaddset(&exits, SIGCHLD);
    sigprocmask(SIG_BLOCK, &exits, &usual);
    double deadline = clock_seconds() + seconds;
    child_result *result = NULL;
    while (set->children->len > 0 && !(result = take_ended(set, tag))) {
        double left = deadline - clock_seconds();
        if (left <= 0)
            break;
        wait_for_news(set, MIN(left, TICK_SECONDS), &usual);
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return result;
}

child_result *child_run(const child_spec *spec, GError **error)
{
    g_autoptr(child_set) set = child_set_new();
    return child_set_start(set, spec, NULL, error) ? child_set_wait(set, INFINITY, NULL) : NULL;
}

void child_result_free(child_result *result)
{
    g_string_free(result->out, TRUE);
    g_string_free(result->err, TRUE);
    g_string_free(result->report, TRUE);
    g_free(result);
}

bool child_succeeded(const child_result *result)
{
    return result->end == CHILD_EXITED && result->code == 0;
}

char *child_end_text(const child_result *result)
{
    switch (result->end) {
    case CHILD_EXITED:
        return g_strdup_printf("exited with status %d", result->code);
    case CHILD_SIGNALLED: {
        const char *name = sigabbrev_np(result->code);
        return g_strdup_printf("was killed by SIG%s (%s)", name ? name : "RT",
                               g_strsignal(result->code));
    }
    case CHILD_STALLED:
        return g_strdup("stopped making progress");
    case CHILD_OVER_LIMIT:
        return g_strdup("ran past its time limit");
    case CHILD_INTERRUPTED:
        break;
    }
    return g_strdup("was interrupted");
}
