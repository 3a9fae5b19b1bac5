/* protocol_begin: which pool, and which scenarios apply to it. */
#include "verify/child/request.h"

#include "kit/needs.h"
#include "verify/child/record.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_WORKERS 4 /* that a scenario asks for */

/* A child holds either a user's pool or the built-in designs. */
#pragma weak pb_plugin_backend
#pragma weak pb_design_find

const char *request_argument(char **argv, const char *name)
{
    size_t length = strlen(name);
    for (argv++; *argv; argv++)
        if (strncmp(*argv, name, length) == 0 && (*argv)[length] == '=')
            return *argv + length + 1;
    return NULL;
}

static uint64_t number_argument(char **argv, const char *name)
{
    const char *text = request_argument(argv, name);
    return text ? strtoull(text, NULL, 10) : 0;
}

static bool request_selects(char **argv, const char *name)
{
    const char *list = request_argument(argv, ARGUMENT_SCENARIOS);
    if (!list)
        return true;
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length == strlen(name) && strncmp(list, name, length) == 0)
            return true;
    }
    return false;
}

static const pb_backend *find_descriptor(char **argv)
{
    const char *design = request_argument(argv, ARGUMENT_DESIGN), *unused;
    if (design)
        return pb_design_find(design, &unused);
    const char *path = request_argument(argv, ARGUMENT_PLUGIN);
    if (!path)
        return &pb_plugin_backend;
    void *plugin = dlopen(path, RTLD_NOW);
    const pb_backend *descriptor = plugin ? dlsym(plugin, PB_PLUGIN_SYMBOL) : NULL;
    if (!descriptor)
        protocol_unchecked(dlerror());
    return descriptor;
}

/* Scenarios vary the workers, so they can rely only on what holds for each count. */
static pb_promises find_promises(void)
{
    pb_promises all = {0};
    for (unsigned workers = 1; workers <= MOST_WORKERS; workers++) {
        pb_promises these;
        if (pb_backend_promises(&subject.backend, subject.options, workers, &these) != PB_OK)
            protocol_refuse(pb_last_error());
        all.lacks |= these.lacks;
        all.traits |= these.traits;
    }
    return all;
}

static unsigned operations_of(const pb_backend *backend, bool is_built_in)
{
    if (is_built_in)
        return NEEDS_LIBRARY | NEEDS_OWN_WAIT | NEEDS_OWN_SHUTDOWN | NEEDS_OWN_JOIN |
               NEEDS_OWN_LOOP | NEEDS_OWN_ENTER | NEEDS_OWN_SUBMIT_WITH;
    return (backend->wait_idle ? NEEDS_OWN_WAIT : 0U) |
           (backend->shutdown ? NEEDS_OWN_SHUTDOWN : 0U) | (backend->join ? NEEDS_OWN_JOIN : 0U) |
           (backend->parallel_for ? NEEDS_OWN_LOOP : 0U) | (backend->enter ? NEEDS_OWN_ENTER : 0U) |
           (backend->submit_with ? NEEDS_OWN_SUBMIT_WITH : 0U);
}

static void never_wait(void *pool) { (void)pool; }

static void never_shut_down(void *pool, pb_shutdown_mode mode)
{
    (void)pool;
    (void)mode;
}

/* The library's stand-ins wrap each task in counts and locks, which would order the pool's threads
 * and drain for it. No scenario calls these, so they only keep the stand-ins away. */
static void keep_library_out(pb_backend *backend)
{
    if (!backend->wait_idle)
        backend->wait_idle = never_wait;
    if (!backend->shutdown)
        backend->shutdown = never_shut_down;
}

static const char *reason_to_skip(const scenario *scene)
{
#define WAIVER_REASON(flag, bit, promise) {flag, "waived by " #flag},
    static const struct {
        unsigned need;
        const char *reason;
    } reasons[] = {{NEEDS_OWN_WAIT, "the pool has no wait_idle of its own"},
                   {NEEDS_OWN_SHUTDOWN | NEEDS_OWN_JOIN | NEEDS_OWN_LOOP | NEEDS_OWN_ENTER |
                        NEEDS_OWN_SUBMIT_WITH,
                    "the pool has no such operation of its own"},
                   {NEEDS_LIBRARY, "only for built-in designs"},
                   PB_WAIVERS(WAIVER_REASON){NEEDS_FAILURES, "calls cannot be made to fail"},
                   {NEEDS_REAL_THREADS, "needs the stress or tsan engine"},
                   {NEEDS_FORK, "needs the stress engine"},
                   {NEEDS_WORKLOADS, "needs the tsan engine, and is left out for variants"}};
    unsigned needs = scene->needs | scene->waiver;
#define WAIVER_FLAG(flag, bit, promise) | flag
    unsigned met = subject.offers | ((0 PB_WAIVERS(WAIVER_FLAG)) & ~subject.promises.lacks);
    for (size_t i = 0; i < sizeof reasons / sizeof *reasons; i++)
        if (needs & ~met & reasons[i].need)
            return reasons[i].reason;
    return needs_unmet(needs, &subject.backend, subject.promises);
}

static void describe(void)
{
    for (const char *const *variant = subject.backend.variants; variant && *variant; variant++)
        record_say(RECORD_VARIANT, *variant, NULL);
    for (size_t i = 0; scenario_at(i); i++)
        record_say(RECORD_SCENARIO, scenario_at(i)->name, NULL);
    protocol_end();
}

static void set_subject(char **argv, unsigned offers)
{
    const pb_backend *descriptor = find_descriptor(argv);
    if (!descriptor || pb_backend_load(descriptor, &subject.backend) != PB_OK)
        protocol_refuse(pb_last_error());
    record line;
    record_start(&line, RECORD_POOL);
    record_text(&line, subject.backend.name);
    record_number(&line, (uintptr_t)descriptor);
    record_send(&line);

    bool is_built_in = request_argument(argv, ARGUMENT_DESIGN);
    subject.options = request_argument(argv, ARGUMENT_OPTIONS);
    subject.promises = find_promises();
    if (request_argument(argv, ARGUMENT_NO_WAIVERS))
        subject.promises.lacks = 0;
    subject.offers = offers | operations_of(&subject.backend, is_built_in);
    if (!is_built_in)
        keep_library_out(&subject.backend);
}

const protocol_request *protocol_begin(int argc, char **argv, unsigned offers)
{
    (void)argc;
    static protocol_request request;
    request = (protocol_request){.seed = number_argument(argv, ARGUMENT_SEED),
                                 .part = (unsigned)number_argument(argv, ARGUMENT_PART),
                                 .parts = (unsigned)number_argument(argv, ARGUMENT_PARTS),
                                 .time_ms = number_argument(argv, ARGUMENT_TIME),
                                 .schedules = number_argument(argv, ARGUMENT_SCHEDULES),
                                 .replay = request_argument(argv, ARGUMENT_REPLAY),
                                 .trap = request_argument(argv, ARGUMENT_TRAP),
                                 .weak_memory = !request_argument(argv, ARGUMENT_SEQUENTIAL)};
    if (request.trap)
        record_redirect(STDERR_FILENO);
    set_subject(argv, offers);
    if (request_argument(argv, ARGUMENT_DESCRIBE))
        describe();

    const scenario *scene;
    for (size_t i = 0; (scene = scenario_at(i)); i++) {
        if (!request_selects(argv, scene->name))
            continue;
        const char *reason = reason_to_skip(scene);
        if (reason)
            record_say(RECORD_SKIPPED, scene->name, reason);
        else
            request.scenarios[request.scenario_count++] = scene;
    }
    if (!request.scenario_count)
        protocol_end();
    return &request;
}
