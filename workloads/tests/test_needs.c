#include "faulty_pool.h"
#include "support.h"

#include <string.h>

enum { SUBMIT = 1, JOIN = 2, LOOP = 4 };

static void needs_are_matched_to_operations_and_promises(void **state)
{
    (void)state;
    static const struct {
        unsigned needs, operations;
        pb_promises promises;
        const char *reason; /* a part of it, or NULL if the needs are met */
    } cases[] = {
        {NEEDS_JOIN | NEEDS_LOOP | NEEDS_MANY_PRODUCERS, SUBMIT},
        {NEEDS_LOOP, LOOP},
        {NEEDS_JOIN, LOOP, {0}, "only parallel loops"},
        {NEEDS_SUBMIT, LOOP, {0}, "only parallel loops"},
        {NEEDS_JOIN, SUBMIT, {PB_LACKS_NESTED_SUBMIT}, "tasks may submit"},
        {NEEDS_LOOP, SUBMIT, {PB_LACKS_NESTED_SUBMIT}, "tasks may submit"},
        {NEEDS_JOIN | NEEDS_LOOP, SUBMIT | JOIN, {PB_LACKS_NESTED_SUBMIT}},
        {NEEDS_SUBMIT, SUBMIT, {0, PB_TRAIT_INSIDE_ONLY}},
        {NEEDS_OUTSIDE_SUBMIT, SUBMIT, {0, PB_TRAIT_INSIDE_ONLY}, "outside"},
        {NEEDS_MANY_PRODUCERS, SUBMIT, {0, PB_TRAIT_INSIDE_ONLY}, "outside"},
        {NEEDS_MANY_PRODUCERS, SUBMIT, {PB_LACKS_MANY_PRODUCERS}, "several at once"},
        {NEEDS_SUBMIT, SUBMIT, {0, PB_TRAIT_DROPS_TASKS}},
        {NEEDS_EVERY_TASK, SUBMIT, {0, PB_TRAIT_DROPS_TASKS}, "drops"},
        {NEEDS_PRIORITY, SUBMIT, {0}, "priorities"},
        {NEEDS_PRIORITY, SUBMIT, {0, PB_TRAIT_PRIORITY}},
    };
    const pb_backend *full = faulty_pool((faults){0}).backend;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pb_backend backend = {.submit = cases[i].operations & SUBMIT ? full->submit : NULL,
                              .join = cases[i].operations & JOIN ? full->join : NULL,
                              .parallel_for =
                                  cases[i].operations & LOOP ? full->parallel_for : NULL};
        const char *reason = needs_unmet(cases[i].needs, &backend, cases[i].promises);
        if (cases[i].reason ? !reason || !strstr(reason, cases[i].reason) : reason != NULL)
            fail_msg("case %zu: %s", i, reason ? reason : "met");
    }
}

static void a_run_with_unmet_needs_submits_nothing(void **state)
{
    (void)state;
    workload_answer answer =
        run_text("empty:producers=2", faulty_pool((faults){0}), OBSERVE_NOTHING, 1);
    assert_int_equal(answer.verdict, ANSWER_UNSUPPORTED);
    assert_int_equal(faulty_pool_met(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(needs_are_matched_to_operations_and_promises),
        cmocka_unit_test(a_run_with_unmet_needs_submits_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
