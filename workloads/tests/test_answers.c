/* The workloads give the published answers, on every design, and refuse impossible sizes. */
#include "faulty_pool.h"
#include "support.h"

#include <string.h>

static void results_are_the_known_ones(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        uint64_t tasks, result;
    } known[] = {
        {"nested:roots=500:fanout=2:depth=1", 1500, 1500},
        {"nested:roots=1:fanout=2:depth=18", 524287, 524287},
        {"nested:roots=3:depth=0", 3, 3},
        {"nested:fanout=1:depth=1000", 1001, 1001},
        {"fib:n=0", 1, 0},
        {"fib:n=1", 1, 1},
        {"fib:n=30", 1346269, 832040},
        {"nqueens:n=1", 1, 1},
        {"nqueens:n=3", 5, 0},
        {"nqueens:n=8", 2056, 92},
        {"nqueens:n=10", 35538, 724},
        {"skynet:depth=0", 1, 0},
        {"skynet:depth=6", 1111111, 499999500000},
        {"uts:shape=geometric:b=4:depth=10:seed=19", 4130071, 4130071},
        {"uts:shape=binomial:root=2000:q=0.124875:m=8:seed=42", 4112897, 4112897},
        {"uts:depth=0", 1, 1},
        {"mergesort:n=1", 1, 1},
        {"mergesort:n=8:cutoff=1", 32, 8},
        {"loop:items=1:repeats=7:mix=uneven", 7, 7},
        {"wavefront:size=11:grain=0ns", 121, 184756}, /* 20 choose 10 */
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        workload_answer answer =
            run_text(known[i].text, faulty_pool((faults){0}), OBSERVE_NOTHING, 1);
        assert_string_equal(answer.reason, "");
        assert_int_equal(answer.tasks, known[i].tasks);
        assert_int_equal(answer.result, known[i].result);
    }
}

static void every_design_gets_every_answer(void **state)
{
    (void)state;
    const pb_backend *design;
    for (size_t i = 0; (design = pb_design_at(i)); i++)
        assert_true(run_all_small((pool_factory){design, NULL, 2}, OBSERVE_WORKER_LIMIT) >= 13);
}

static const char *refusal_of(const char *text)
{
    const char *options;
    const workload *kind = workload_find(text, &options);
    assert_non_null(kind);
    pb_value values[PB_MAX_OPTIONS];
    workload_demands demands;
    return workload_resolve(kind, options, values, &demands);
}

static void impossible_options_are_refused_with_the_cause(void **state)
{
    (void)state;
    static const char *const refused[][2] = {
        {"nested:fanout=10:depth=40", "too large for memory"},
        {"nested:fanout=1000000:depth=10000", "too large for memory"},
        {"empty:tasks=-1", "tasks"},
        {"empty:producers=2:from=inside", "outside threads"},
        {"cpu:grain=fast", "grain"},
        {"uts:root=2000:m=8", "add shape=binomial"},
        {"uts:depth=40", "too large"},
        {"uts:shape=binomial:q=0.5:m=8", "never end"},
        {"loop:items=1e9:repeats=1e9", "items times repeats"},
    };
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        const char *cause = refusal_of(refused[i][0]);
        if (!cause || !strstr(cause, refused[i][1]))
            fail_msg("%s: %s", refused[i][0], cause ? cause : "accepted");
    }
}

static const char *demand_an_exabyte(const pb_value *values, workload_demands *demands)
{
    (void)values;
    demands->bytes = 1e18;
    return NULL;
}

static void more_memory_than_there_is_is_refused(void **state)
{
    (void)state;
    pb_value values[PB_MAX_OPTIONS];
    workload_demands demands;
    const workload greedy = {.resolve = demand_an_exabyte};
    assert_non_null(
        strstr(workload_resolve(&greedy, "", values, &demands), "too large for memory"));
}

static void names_match_whole_and_in_any_case(void **state)
{
    (void)state;
    const char *options;
    assert_string_equal(workload_find("FIB:n=3", &options)->name, "fib");
    assert_string_equal(options, "n=3");
    assert_null(workload_find("fi", &options));
    assert_null(workload_find("fibs", &options));
}

static void progress_shows_within_one_root(void **state)
{
    (void)state;
    static const char *const roots[] = {"fib:n=24", "skynet:depth=5", "mergesort:n=999:cutoff=9"};
    for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) {
        uint64_t before = workload_progress();
        run_text(roots[i], faulty_pool((faults){0}), OBSERVE_NOTHING, 1);
        assert_true(workload_progress() - before >= 100);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_the_known_ones),
        cmocka_unit_test(every_design_gets_every_answer),
        cmocka_unit_test(impossible_options_are_refused_with_the_cause),
        cmocka_unit_test(more_memory_than_there_is_is_refused),
        cmocka_unit_test(names_match_whole_and_in_any_case),
        cmocka_unit_test(progress_shows_within_one_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
