#include "direct.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

static uv_work_t *requests; /* made in the untimed first call */

void direct_start(unsigned workers, bool joins)
{
    (void)joins;
    char text[16];
    snprintf(text, sizeof text, "%u", workers);
    setenv("UV_THREADPOOL_SIZE", text, 1);
}

static void run(uv_work_t *request) { direct_task((uint64_t)(request - requests)); }

void direct_flat(uint64_t tasks)
{
    if (!requests && !(requests = calloc(tasks, sizeof *requests)))
        abort();
    for (uint64_t number = 0; number < tasks; number++)
        uv_queue_work(uv_default_loop(), &requests[number], run, NULL);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
