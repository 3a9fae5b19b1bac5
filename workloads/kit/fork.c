#include "kit/fork.h"

#include <inttypes.h>

/* Aligned, so that it shares no line with what was linked before it. */
_Alignas(128) pb_pool *fork_pool;

bool fork_start_pool(workload_run *run, size_t stack_size)
{
    workload_start_pool(run, (pb_config){.stack_size = stack_size, .caller_enters = true});
    fork_pool = run->pool;
    return fork_pool != NULL;
}

void fork_expect_tasks(workload_answer *answer, uint64_t counted, uint64_t expected)
{
    answer->tasks = counted;
    if (counted != expected)
        answer_give_verdict(answer, ANSWER_WRONG,
                            "a half of a join was lost, repeated or not waited for: %" PRIu64
                            " tasks were counted, not %" PRIu64,
                            counted, expected);
}
