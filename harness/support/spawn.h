/* Private to child.c: starts a process that cannot outlive us, and ends it. */
#ifndef HARNESS_SUPPORT_SPAWN_H
#define HARNESS_SUPPORT_SPAWN_H

#include "support/child.h"

enum { STREAM_OUT, STREAM_ERR, STREAM_REPORT, STREAM_COUNT };

typedef struct process {
    GPid pid;
    int streams[STREAM_COUNT]; /* non-blocking; -1 once closed */
    int lifeline;
} process;

gboolean process_start(process *started, const child_spec *spec, GError **error);
bool process_has_ended(const process *running);

/* Kills and reaps the whole group, and returns the wait status of its leader. */
int process_reap(const process *running);

void process_close(process *ended);

#endif
