/* Every workload, at its small sizes, on the pool under test. */
#include "verify/threads/threads.h"
#include "workload.h"

#include <stdio.h>

uint64_t sanitizer_other_progress(void) { return workload_progress(); }

static void run_small(const workload *kind, const char *options, unsigned workers)
{
    pb_value values[PB_MAX_OPTIONS];
    workload_demands demands;
    const char *cause = workload_resolve(kind, options, values, &demands);
    if (cause)
        protocol_unchecked(cause);
    pool_factory factory = {&subject.backend, subject.options, workers};
    workload_answer answer = workload_run_untimed(kind, values, factory, OBSERVE_NOTHING, 1);
    if (answer.verdict == ANSWER_WRONG) {
        char message[512];
        snprintf(message, sizeof message, "%s:%s on %u workers is wrong: %s", kind->name, options,
                 workers, answer.reason);
        engine_broken(0, message);
    }
    answer_free(&answer);
    progress_made++;
}

void engine_run_workloads(void)
{
    jitter_start(0); /* workloads time their own sleeps */
    for (size_t i = 0; workload_at(i); i++)
        for (const char *const *options = workload_at(i)->small; options && *options; options++)
            run_small(workload_at(i), *options, 2 + engine_choose(2));
}
