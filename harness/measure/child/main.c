/* poolbench-sample: the process that runs pool code for `run`, `compare` and `advise`. It reads one
 * JSON request (see measure/request.c) and gives one answer. */
#include "measure/child/audit.h"
#include "measure/child/channel.h"
#include "measure/child/measurement.h"
#include "measure/child/room.h"
#include "measure/describe.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_PADDING = 1040, LAYOUTS = 256 }; /* past the sizes that malloc keeps in its caches */

typedef struct request {
    const char *mode, *pool, *plugin, *pool_options, *workload, *workload_options;
    int workers;
    double warm_up_seconds, timed_seconds, heartbeat_seconds, bytes;
} request;

static bool read_request(request *asked)
{
    *asked = (request){0};
    /* The strings point into it, so it is never freed. */
    static json_t *text;
    text = json_loadf(stdin, 0, NULL);
    return json_unpack(text, "{ss s?s s?s ss si s?s s?s s?F s?F s?F s?F}", "mode", &asked->mode,
                       "pool", &asked->pool, "plugin", &asked->plugin, "pool_options",
                       &asked->pool_options, "workers", &asked->workers, "workload",
                       &asked->workload, "workload_options", &asked->workload_options,
                       "warm_up_seconds", &asked->warm_up_seconds, "timed_seconds",
                       &asked->timed_seconds, "heartbeat_seconds", &asked->heartbeat_seconds,
                       "bytes", &asked->bytes) == 0;
}

/* Returns the cause of a failure, or NULL. */
static const char *load_backend(const request *asked, pb_backend *backend)
{
    const pb_backend *found;
    if (asked->plugin) {
        void *plugin = dlopen(asked->plugin, RTLD_NOW);
        found = plugin ? dlsym(plugin, PB_PLUGIN_SYMBOL) : NULL;
        if (!found)
            return dlerror();
    } else {
        const char *options;
        found = pb_design_find(asked->pool, &options);
    }
    return found && pb_backend_load(found, backend) == PB_OK ? NULL : pb_last_error();
}

static const char *load_workload(const request *asked, job *work)
{
    const char *options;
    workload_demands demands;
    work->kind = asked->workload ? workload_find(asked->workload, &options) : NULL;
    if (!work->kind)
        return "this poolbench has no such workload";
    return workload_resolve(work->kind, asked->workload_options, work->values, &demands);
}

static json_t *describe(const request *asked)
{
    pb_backend backend;
    const char *problem = load_backend(asked, &backend);
    if (problem)
        return json_pack("{so}", "error", foreign_text(problem));
    return describe_backend(&backend, asked->pool_options, (unsigned)asked->workers);
}

/* The audit ends the process if it finds anything. Any other answer may be of its own making. */
static json_t *run_audited(const request *asked, const job *work, pb_backend *backend)
{
    pb_promises promises = {0};
    pb_backend_promises(backend, asked->pool_options, work->factory.workers, &promises);
    audit_start(backend, promises, asked->heartbeat_seconds);
    json_decref(measure_job(work, asked->warm_up_seconds, asked->timed_seconds));
    return sample_with_status(CELL_PENDING, "the audit found nothing");
}

static json_t *run(const request *asked)
{
    static pb_backend backend; /* threads that outlive their pool may still read it */
    job work = {.factory = {&backend, asked->pool_options, (unsigned)asked->workers}};
    const char *problem = load_backend(asked, &backend);
    if (!problem)
        problem = load_workload(asked, &work);
    if (!problem && !channel_start_heartbeat(asked->heartbeat_seconds))
        problem = pb_status_text(PB_NO_THREAD);
    if (problem)
        return sample_with_status(CELL_FAILED, problem);
    if (strcmp(asked->mode, "sample") == 0)
        return measure_job(&work, asked->warm_up_seconds, asked->timed_seconds);
    if (strcmp(asked->mode, "audit") == 0)
        return run_audited(asked, &work, &backend);
    return observe_job(&work, strcmp(asked->mode, "timeline") == 0);
}

/* The lengths of names and paths would otherwise fix where each allocation falls in a cache line.
 */
static void shift_heap(const char *seed)
{
    static void *volatile padding;
    padding = malloc(LEAST_PADDING + 16 * (strtoul(seed, NULL, 10) % LAYOUTS));
    (void)padding;
}

int main(int argc, char **argv)
{
    if (argc == 2)
        shift_heap(argv[1]);
    request asked;
    if (argc != 2 || !read_request(&asked)) {
        fputs("poolbench-sample is a part of poolbench, and is not for running by hand\n", stderr);
        return EXIT_FAILURE;
    }
    if (strcmp(asked.mode, "room") == 0)
        channel_answer(room_check((unsigned)asked.workers, asked.bytes));
    channel_answer(strcmp(asked.mode, "describe") == 0 ? describe(&asked) : run(&asked));
}
