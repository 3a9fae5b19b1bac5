#include "measure/child/channel.h"

#include "support/child_protocol.h"
#include "workload.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Keeps a beat out of the middle of the answer. */
static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;
static useconds_t period_us;

static void *beat(void *unused)
{
    for (uint64_t seen = 0;;) {
        usleep(period_us);
        uint64_t now = workload_progress();
        if (now == seen)
            continue;
        seen = now;
        pthread_mutex_lock(&writing);
        ssize_t written = write(CHILD_REPORT_FD, " ", 1);
        pthread_mutex_unlock(&writing);
        if (written < 0)
            return unused;
    }
}

/* A thread, not a timer's signal, which would interrupt the pool's own system calls. */
bool channel_start_heartbeat(double period_seconds)
{
    period_us = (useconds_t)(period_seconds * 1e6);
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, beat, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return started && pthread_detach(thread) == 0;
}

void channel_answer(const json_t *answer)
{
    pthread_mutex_lock(&writing);
    FILE *report = fdopen(CHILD_REPORT_FD, "w");
    bool sent = report && json_dumpf(answer, report, JSON_COMPACT) == 0 && fflush(report) == 0;
    _exit(sent ? EXIT_SUCCESS : EXIT_FAILURE);
}
