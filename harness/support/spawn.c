#include "support/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* The child's ends, which we close once it has them. */
typedef struct handover {
    int input, lifeline;
    int streams[STREAM_COUNT];
    pid_t supervisor;
} handover;

static void close_if_open(int fd)
{
    if (fd >= 0)
        close(fd);
}

/* Runs between fork and exec. PR_SET_PDEATHSIG reaches only the child itself, so the lifeline
 * covers its descendants: when our end closes, the kernel signals the owner of the other. */
static void tie_to_supervisor(void *data)
{
    const handover *ends = data;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != ends->supervisor)
        _exit(EXIT_UNCHECKED);
    fcntl(CHILD_LIFELINE_FD, F_SETOWN, -getpid());
    fcntl(CHILD_LIFELINE_FD, F_SETSIG, SIGKILL);
    fcntl(CHILD_LIFELINE_FD, F_SETFL, O_ASYNC);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static bool open_pipe(int *read_end, int *write_end)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *read_end = ends[0];
    *write_end = ends[1];
    return fcntl(*read_end, F_SETFL, O_NONBLOCK) == 0;
}

/* A file in memory, unlike a pipe, takes any amount with no reader. */
static bool open_input(handover *ends, const char *text)
{
    ends->input = memfd_create("input", MFD_CLOEXEC);
    size_t length = strlen(text);
    return ends->input >= 0 && pwrite(ends->input, text, length, 0) == (ssize_t)length;
}

static bool open_channels(handover *ends, process *started, const child_spec *spec)
{
    for (int i = 0; i < STREAM_COUNT; i++)
        if (!open_pipe(&started->streams[i], &ends->streams[i]))
            return false;
    return open_pipe(&ends->lifeline, &started->lifeline) &&
           open_input(ends, spec->input ? spec->input : "");
}

static char **environment_with(const char *const *settings)
{
    char **environment = g_get_environ();
    for (; settings && *settings; settings++) {
        g_auto(GStrv) parts = g_strsplit(*settings, "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
    }
    return environment;
}

static gboolean spawn(handover *ends, process *started, const child_spec *spec, GError **error)
{
    const int sources[] = {ends->streams[STREAM_REPORT], ends->lifeline};
    const int targets[] = {CHILD_REPORT_FD, CHILD_LIFELINE_FD};
    g_auto(GStrv) environment = environment_with(spec->environment);
    g_autoptr(GError) cause = NULL;
    if (g_spawn_async_with_pipes_and_fds(
            spec->directory, spec->argv, (const char *const *)environment,
            G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, tie_to_supervisor, ends, ends->input,
            ends->streams[STREAM_OUT], ends->streams[STREAM_ERR], sources, targets,
            G_N_ELEMENTS(targets), &started->pid, NULL, NULL, NULL, &cause))
        return TRUE;
    return fail(error, EXIT_UNCHECKED, "%s", cause->message);
}

gboolean process_start(process *started, const child_spec *spec, GError **error)
{
    /* Orphans then come to us, so that we can wait until the whole group has gone. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    *started = (process){.streams = {-1, -1, -1}, .lifeline = -1};
    handover ends = {-1, -1, {-1, -1, -1}, getpid()};
    gboolean ok =
        open_channels(&ends, started, spec)
            ? spawn(&ends, started, spec, error)
            : fail(error, EXIT_UNCHECKED, "cannot start %s: %s", spec->argv[0], g_strerror(errno));
    close_if_open(ends.input);
    close_if_open(ends.lifeline);
    for (int i = 0; i < STREAM_COUNT; i++)
        close_if_open(ends.streams[i]);
    if (!ok)
        process_close(started);
    return ok;
}

bool process_has_ended(const process *running)
{
    /* Not reaped yet: the zombie keeps the group's number ours until we have killed the group. */
    siginfo_t info = {0};
    waitid(P_PID, (id_t)running->pid, &info, WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid != 0;
}

int process_reap(const process *running)
{
    int status = 0;
    kill(-running->pid, SIGKILL);
    kill(running->pid, SIGKILL); /* it may have left its group */
    TEMP_FAILURE_RETRY(waitpid(running->pid, &status, 0));
    while (TEMP_FAILURE_RETRY(waitpid(-running->pid, NULL, 0)) > 0)
        continue;
    return status;
}

void process_close(process *ended)
{
    for (int i = 0; i < STREAM_COUNT; i++)
        close_if_open(ended->streams[i]);
    close_if_open(ended->lifeline);
}
