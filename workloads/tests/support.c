#include "support.h"

#include <stdio.h>

static const char *const standard_workloads[] = {
    "sleep", "cpu",       "nested", "empty", "fib",       "nqueens",  "skynet",
    "uts",   "mergesort", "matmul", "loop",  "wavefront", "lifecycle"};

workload_answer run_text(const char *text, pool_factory factory, workload_observation observation,
                         unsigned iterations)
{
    const char *options;
    const workload *kind = workload_find(text, &options);
    assert_non_null(kind);
    pb_value values[PB_MAX_OPTIONS];
    workload_demands demands;
    const char *refusal = workload_resolve(kind, options, values, &demands);
    if (refusal)
        fail_msg("%s: %s", text, refusal);
    return workload_run_untimed(kind, values, factory, observation, iterations);
}

unsigned run_all_small(pool_factory factory, workload_observation observation)
{
    unsigned right = 0;
    for (size_t i = 0; i < sizeof standard_workloads / sizeof *standard_workloads; i++) {
        const char *no_options;
        const workload *kind = workload_find(standard_workloads[i], &no_options);
        for (const char *const *small = kind->small; *small; small++) {
            char text[128];
            snprintf(text, sizeof text, "%s:%s", kind->name, *small);
            workload_answer answer = run_text(text, factory, observation, 2);
            if (answer.verdict != ANSWER_RIGHT && answer.verdict != ANSWER_UNSUPPORTED)
                fail_msg("%s on %s: %s", text, factory.backend->name, answer.reason);
            right += answer.verdict == ANSWER_RIGHT && answer.tasks > 0;
            answer_free(&answer);
        }
    }
    return right;
}

pool_factory design_named(const char *text, unsigned workers)
{
    pool_factory factory = {.workers = workers};
    factory.backend = pb_design_find(text, &factory.options);
    assert_non_null(factory.backend);
    return factory;
}
