#include "measure/sampler.h"

#include "measure/request.h"
#include "support/format.h"
#include "workload.h"

#include <math.h>

#define SLOWEST_HEARTBEAT_SECONDS 0.25
#define LONGEST_WATCH_SECONDS 0.5
#define PROBE_WORKLOAD "sleep"
#define PROBE_OPTIONS "tasks=%u:duration=2ms"

/* A task that takes long by design is neither a hang nor slowness. */
static sampling extended(const sampling *how, const char *name, const char *options)
{
    const char *unused;
    const workload *kind = workload_find(name, &unused);
    pb_value values[PB_MAX_OPTIONS];
    workload_demands demands = {0};
    sampling longer = *how;
    if (kind && !workload_resolve(kind, options, values, &demands)) {
        longer.watchdog_seconds += (double)demands.quiet_ns / 1e9;
        longer.limit_seconds += (double)demands.quiet_ns / 1e9;
    }
    return longer;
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
    case CHILD_EXITED:
    case CHILD_SIGNALLED:
        break;
    }
    return sample_new(CELL_CRASHED, "%s", got->problem);
}

static sample *ask(const cell *target, const char *mode, const char *name, const char *options,
                   const sampling *how)
{
    const choice *pool = target->pool;
    g_autoptr(json_t) request =
        request_new(mode, pool->name, pool->plugin, pool->options, target->workers);
    json_object_update_new(request,
                           json_pack("{ss so sf sf sf}", "workload", name, "workload_options",
                                     json_text(options), "warm_up_seconds", how->warm_up_seconds,
                                     "timed_seconds", how->timed_seconds, "heartbeat_seconds",
                                     fmin(SLOWEST_HEARTBEAT_SECONDS, how->watchdog_seconds / 8)));
    sampling limits = extended(how, name, options);
    limits.limit_seconds += how->warm_up_seconds + how->timed_seconds;
    g_auto(reply) got = request_send(request, &limits);
    return sample_of_reply(&got, &limits);
}

sample *take_sample(const cell *target, const sampling *how)
{
    return ask(target, "sample", target->workload->name, target->workload->options, how);
}

/* Watching can be a hundred times slower than the work, so its slowness is not the pool's. */
static sample *watch_own_workload(const cell *target, sampling how, bool timeline)
{
    if (!timeline)
        how.limit_seconds = fmin(how.limit_seconds, LONGEST_WATCH_SECONDS);
    sample *taken = ask(target, timeline ? "timeline" : "observe", target->workload->name,
                        target->workload->options, &how);
    if (taken->status == CELL_TOO_SLOW)
        g_clear_pointer(&taken, sample_free);
    return taken;
}

/* The watcher's own record of a task does not survive being run twice. Where it has crashed, a
 * plain sample can name the real fault. */
static sample *explain_crash(const cell *target, const sampling *how, sample *crash)
{
    sample *plain = take_sample(target, how);
    bool explains = plain->status == CELL_WRONG;
    sample_free(explains ? crash : plain);
    return explains ? plain : crash;
}

/* Short tasks seldom overlap, so a spare thread can hide behind them. Tasks that wait show it at
 * once, on any number of cores. NULL unless there is something to say against the pool. */
static sample *probe_worker_limit(const cell *target, const sampling *how)
{
    g_autofree char *options = g_strdup_printf(PROBE_OPTIONS, 4 * (target->workers + 1));
    g_autoptr(sample) taken = ask(target, "observe", PROBE_WORKLOAD, options, how);
    if (taken->status == CELL_OK || taken->status == CELL_UNSUPPORTED ||
        taken->status == CELL_TOO_SLOW)
        return NULL;
    return sample_new(taken->status, "%s (on " PROBE_WORKLOAD ":%s, the check of the worker limit)",
                      taken->reason, options);
}

sample *observe_cell(const cell *target, const sampling *how, bool timeline)
{
    sampling untimed = *how;
    untimed.warm_up_seconds = untimed.timed_seconds = 0;
    bool limited = !(target->promises.lacks & PB_LACKS_WORKER_LIMIT);
    g_autoptr(sample) own =
        limited || timeline ? watch_own_workload(target, untimed, timeline) : NULL;
    if (!own)
        own = g_memdup2(&(sample){.status = CELL_OK}, sizeof *own);
    sample *objection =
        limited && own->status == CELL_OK ? probe_worker_limit(target, &untimed) : NULL;
    sample *verdict = objection ? objection : g_steal_pointer(&own);
    return verdict->status == CELL_CRASHED ? explain_crash(target, how, verdict) : verdict;
}
