#include "measure/sampler.h"

#include "measure/request.h"
#include "support/format.h"
#include "support/interrupt.h"
#include "workload.h"

#include <math.h>
#include <signal.h>

#define SLOWEST_HEARTBEAT_SECONDS 0.25
#define LONGEST_WATCH_SECONDS 0.5
#define LONGEST_AUDIT_STALL_SECONDS 1.0
#define PROBE_WORKLOAD "sleep"
#define PROBE_OPTIONS "tasks=%u:duration=2ms"

/* What a sound pool may need beyond its workers: threads of its own and the workload's producers,
 * and the address space that glibc's malloc reserves for each thread that allocates. */
enum { SPARE_THREADS = 8, SPARE_ARENAS = 2, ARENA_BYTES = 64 << 20 };

/* A workload to run on the pool and the workers of a cell. */
typedef struct trial {
    const cell *target;
    const char *workload, *options;
} trial;

static trial own_trial(const cell *target)
{
    return (trial){target, target->workload->name, target->workload->options};
}

static workload_demands demands_of(trial work)
{
    const char *unused;
    const workload *kind = workload_find(work.workload, &unused);
    pb_value values[PB_MAX_OPTIONS];
    workload_demands demands;
    bool resolved = kind && !workload_resolve(kind, work.options, values, &demands);
    return resolved ? demands : (workload_demands){0};
}

static sample *sample_of_reply(const reply *got, const sampling *how)
{
    if (got->answer) {
        sample *taken = sample_from_json(got->answer);
        return taken ? taken : sample_new(CELL_CRASHED, "the process gave a garbled answer");
    }
    if (!got->started)
        return sample_new(CELL_FAILED, "%s", got->problem);
    switch (got->end) {
    case CHILD_STALLED:
        return sample_new(CELL_TIMEOUT, "no task finished for %s",
                          format_duration(how->watchdog_seconds * 1e9).text);
    case CHILD_OVER_LIMIT:
        return sample_new(CELL_TOO_SLOW, "still finishing tasks after %s, the limit of a sample",
                          format_duration(how->limit_seconds * 1e9).text);
    case CHILD_INTERRUPTED:
        return sample_new(CELL_PENDING, "interrupted");
    case CHILD_SIGNALLED:
        if (got->code == SIGKILL || got->code == SIGXCPU)
            return sample_new(CELL_FAILED, "%s, as when the machine's memory or CPU time runs out",
                              got->problem);
        break;
    case CHILD_EXITED:
        break;
    }
    return sample_new(CELL_CRASHED, "%s", got->problem);
}

static sample *ask(const char *mode, trial work, const sampling *how)
{
    const choice *pool = work.target->pool;
    g_autoptr(json_t) request =
        request_new(mode, pool->name, pool->plugin, pool->options, work.target->workers);
    json_object_update_new(
        request, json_pack("{ss so sf sf sf}", "workload", work.workload, "workload_options",
                           json_text(work.options), "warm_up_seconds", how->warm_up_seconds,
                           "timed_seconds", how->timed_seconds, "heartbeat_seconds",
                           fmin(SLOWEST_HEARTBEAT_SECONDS, how->watchdog_seconds / 8)));
    /* A task that takes long by design is neither a hang nor slowness. */
    double quiet_seconds = (double)demands_of(work).quiet_ns / 1e9;
    sampling limits = *how;
    limits.watchdog_seconds += quiet_seconds;
    limits.limit_seconds += quiet_seconds + how->warm_up_seconds + how->timed_seconds;
    g_auto(reply) got = request_send(request, &limits);
    return sample_of_reply(&got, &limits);
}

/* What the machine lacks to give a child that much beside its heartbeat thread, or NULL. */
static char *find_shortage(unsigned threads, double bytes)
{
    g_autoptr(json_t) request = request_new("room", NULL, NULL, NULL, threads + 1);
    json_object_set_new(request, "bytes", json_real(bytes));
    g_auto(reply) got = request_send(request, &DEFAULT_SAMPLING);
    return got.answer ? g_strdup(json_string_value(json_object_get(got.answer, "error")))
                      : g_steal_pointer(&got.problem);
}

/* Many pools abort or hang when they get no thread or memory. That is for `verify` to judge. */
static sample *blame_machine(trial work, const sample *fault)
{
    unsigned workers = work.target->workers;
    g_autofree char *shortage =
        find_shortage(workers + SPARE_THREADS,
                      demands_of(work).bytes + (double)(workers + SPARE_ARENAS) * ARENA_BYTES);
    return shortage ? sample_new(CELL_FAILED, "%s, which may be why %s", shortage, fault->reason)
                    : NULL;
}

/* See child/audit.h. A hang in the pool's own wait_idle is what it seems. */
static sample *blame_one_task(trial work, sampling how, const sample *fault)
{
    if (fault->status == CELL_TIMEOUT &&
        g_str_equal(text_member(work.target->pool->operations, "wait_idle"), "native"))
        return NULL;
    how.watchdog_seconds = fmin(how.watchdog_seconds, LONGEST_AUDIT_STALL_SECONDS);
    g_autoptr(sample) audit = ask("audit", work, &how);
    return audit->status == CELL_WRONG ? g_steal_pointer(&audit) : NULL;
}

/* Takes `taken` over. A crash or a hang may be only the symptom of something else. */
static sample *diagnose(sample *taken, trial work, const sampling *how)
{
    if ((taken->status != CELL_CRASHED && taken->status != CELL_TIMEOUT) || interrupted())
        return taken;
    sample *cause = blame_machine(work, taken);
    if (!cause)
        cause = blame_one_task(work, *how, taken);
    if (!cause)
        return taken;
    sample_free(taken);
    return cause;
}

sample *take_sample(const cell *target, const sampling *how)
{
    trial work = own_trial(target);
    return diagnose(ask("sample", work, how), work, how);
}

/* Watching can be a hundred times slower than the work, so its slowness is not the pool's, and
 * gives NULL. */
static sample *watch_own_workload(const cell *target, const sampling *how, bool timeline)
{
    trial work = own_trial(target);
    sampling brief = *how;
    if (!timeline)
        brief.limit_seconds = fmin(how->limit_seconds, LONGEST_WATCH_SECONDS);
    g_autoptr(sample) taken =
        diagnose(ask(timeline ? "timeline" : "observe", work, &brief), work, how);
    return taken->status == CELL_TOO_SLOW ? NULL : g_steal_pointer(&taken);
}

/* Short tasks seldom overlap, so a spare thread can hide behind them. Tasks that wait show it at
 * once, on any number of cores. NULL unless there is something to say against the pool. */
static sample *probe_worker_limit(const cell *target, const sampling *how)
{
    g_autofree char *options = g_strdup_printf(PROBE_OPTIONS, 4 * (target->workers + 1));
    trial work = {target, PROBE_WORKLOAD, options};
    g_autoptr(sample) taken = diagnose(ask("observe", work, how), work, how);
    if (taken->status == CELL_OK || taken->status == CELL_UNSUPPORTED ||
        taken->status == CELL_TOO_SLOW)
        return NULL;
    return sample_new(taken->status, "%s (on " PROBE_WORKLOAD ":%s, the check of the worker limit)",
                      taken->reason, options);
}

sample *observe_cell(const cell *target, const sampling *how, bool timeline)
{
    /* A pool that carries on with too few threads would get a score that is not its own. */
    g_autofree char *shortage = find_shortage(target->workers, 0);
    if (shortage)
        return sample_new(interrupted() ? CELL_PENDING : CELL_FAILED, "%s", shortage);

    sampling untimed = *how;
    untimed.warm_up_seconds = untimed.timed_seconds = 0;
    bool limited = !(target->promises.lacks & PB_LACKS_WORKER_LIMIT);
    g_autoptr(sample) own =
        limited || timeline ? watch_own_workload(target, &untimed, timeline) : NULL;
    if (!own)
        own = g_memdup2(&(sample){.status = CELL_OK}, sizeof *own);
    sample *objection =
        limited && own->status == CELL_OK ? probe_worker_limit(target, &untimed) : NULL;
    return objection ? objection : g_steal_pointer(&own);
}
