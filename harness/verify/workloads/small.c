/* Every workload, at its small sizes, on the pool under test. */
#include "verify/threads/threads.h"
#include "workload.h"

#include <stdio.h>

#define SPARE_MS 2000 /* past the budget, which is enough for all but the slowest designs */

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
    unsigned count = 0;
    while (workload_at(count))
        count++;
    uint64_t limit = run_time_limit_ms();
    for (unsigned done = 0, first = engine_choose(count); done < count; done++) {
        if (limit && run_elapsed_ms() > limit + SPARE_MS) {
            protocol_remark("The budget ended before every workload had run.");
            return;
        }
        const workload *kind = workload_at((first + done) % count);
        for (const char *const *options = kind->small; options && *options; options++)
            run_small(kind, *options, 2 + engine_choose(2));
    }
}
