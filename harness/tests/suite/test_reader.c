/* The reader of suite files: what it makes of good ones, and what it says of bad ones. */
#include "suite/definition.h"
#include "suite/library.h"

#include <stdint.h>
#include <string.h>

#include "tests/unit.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define HEAD "[suite]\nquestion = Why?\n"
#define SWEEP "[sweep main]\npools = ring, array\nworkloads = arrivals\nworkers = 1, 2x\n"
#define FINDING HEAD SWEEP "[finding f]\nclaim = So.\n"
#define THRESHOLD FINDING "kind = threshold\nmetric = latency_p99_ns\n"

static void reads_steps_metrics_and_bounds(void **state)
{
    (void)state;
    g_autoptr(definition) suite = definition_parse(
        "\xEF\xBB\xBF; a comment\r[ Finding  f ]\r\n KIND=Threshold \r\nclaim=So.\r\n"
        "Metric = LOAD\r\nmin = 80 %\r\n" HEAD "time = 20ms\n" SWEEP
        "vary.rate = 10, 20\nVary.seed = 1, 2\n"
        "[metric load]\nvalue = rate * service / 2e9\nunit = share\n",
        NULL);
    assert_non_null(suite);
    assert_true(suite->seconds == 0.02);
    const sweep *only = suite->sweeps->pdata[0];
    assert_int_equal(only->steps->len, 2);
    assert_string_equal(only->steps->pdata[1], ":rate=20:seed=2");
    const view *asked = suite->findings->pdata[0];
    assert_int_equal(asked->kind, VIEW_THRESHOLD);
    assert_true(asked->min == 0.8);
    assert_true(view_metric(asked)->factor == 1 / 2e9);
    assert_string_equal(view_metric(asked)->times[1], "service");
}

static void names_the_place_and_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"", "no [suite] section"},
        {HEAD, "no [sweep] section"},
        {"[suite]\n" SWEEP, "[suite]", "'question' is missing"},
        {HEAD "smaples = 3\n" SWEEP, "'smaples'", "'samples'"},
        {HEAD "samples = many\n" SWEEP, "samples", "many"},
        {HEAD "samples =\n" SWEEP, "[suite] samples", "no value"},
        {HEAD "samples = 3\nSamples = 4\n" SWEEP, "[suite] Samples", "twice"},
        {HEAD "samples = 3\nsamples = 4\n" SWEEP, "[suite] samples", "twice"},
        {HEAD "samples 3\n" SWEEP, "samples 3"},
        {HEAD SWEEP SWEEP, "[sweep main]", "twice"},
        {HEAD SWEEP "[SWEEP Main]\n", "[sweep Main]", "twice"},
        {HEAD SWEEP "[chrat]\n", "'chrat'", "'chart'"},
        {HEAD SWEEP "pools[de] = ring\n", "[sweep main]", "pools[de]"},
        {HEAD SWEEP "vary.rate = 1, 2\nvary.seed = 1\n", "vary.seed", "has 2"},
        {HEAD SWEEP "vary.rate = 1,,2\n", "vary.rate", "empty"},
        {HEAD "[sweep]\npools=ring\nworkloads=cpuu\nworkers=1\n", "[sweep] workloads", "'cpu'"},
        {HEAD SWEEP "[metric m]\nvalue = rate *\n", "[metric m] value"},
        {HEAD SWEEP "[metric m]\nvalue = rate\nunit = inch\n", "[metric m] unit", "inch"},
        {FINDING "knid = best\n", "'knid'", "'kind'"},
        {FINDING "kind = bset\n", "[finding f] kind", "'best'"},
        {FINDING "kind = order\nmetric = wall_ns\n", "[finding f] metric", "two"},
        {FINDING "kind = order\nmetric = wall_ns, tasks\n", "[finding f] metric", "units"},
        {FINDING "kind = threshold\nmetric = latency_p98_ns\n", "'latency_p98_ns'", "did you mean"},
        {THRESHOLD "max = 5\n", "[finding f] max", "duration"},
        {THRESHOLD "min = 2ms\nmax = 1ms\n", "[finding f] min", "more than max"},
        {THRESHOLD "of = rign\n", "[finding f] of", "'ring'"},
        {THRESHOLD "sweeps = mian\n", "[finding f] sweeps", "'main'"},
        {THRESHOLD "workers = 3\n", "[finding f] workers", "'3'"},
        {THRESHOLD "against = ring\n", "[finding f]", "'against'"},
        {THRESHOLD "x = rate\nmax = 1ms\n", "[finding f]", "go together"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(definition_parse(cases[i][0], &error));
        for (size_t j = 1; j < 3 && cases[i][j]; j++)
            if (!strstr(error->message, cases[i][j]))
                fail_msg("case %zu: \"%s\" lacks \"%s\"", i, error->message, cases[i][j]);
    }
}

static char *read_ours(const char *name)
{
    g_autofree char *path = library_find(name, NULL);
    return library_read(path, NULL);
}

static void our_suites_each_have_a_chart_and_a_finding(void **state)
{
    (void)state;
    g_auto(GStrv) names = library_names();
    assert_true(g_strv_length(names) >= 13);
    for (char **name = names; *name; name++) {
        g_autofree char *text = read_ours(*name);
        g_autoptr(GError) error = NULL;
        g_autoptr(definition) suite = definition_parse(text, &error);
        if (!suite || suite->charts->len == 0 || suite->findings->len == 0)
            fail_msg("%s: %s", *name, error ? error->message : "no chart or no finding");
    }
}

static void damaged_suites_give_a_definition_or_an_error(void **state)
{
    (void)state;
    static const char marks[] = "[]=,:*/%;#. \n\r-0x\xff";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(GStrv) names = library_names();
    for (char **name = names; *name; name++) {
        g_autofree char *whole = read_ours(*name);
        int length = (int)strlen(whole);
        for (int round = 0; round < 100; round++) {
            g_autofree char *text = g_strdup(whole);
            for (int changes = 0; changes < 2; changes++)
                text[g_rand_int_range(random, 0, length)] =
                    marks[g_rand_int_range(random, 0, sizeof marks - 1)];
            LLVMFuzzerTestOneInput((const uint8_t *)text, (size_t)length);
        }
    }
}

int main(void)
{
    g_setenv("POOLBENCH_RUNTIME", RUNTIME_FOLDER, TRUE);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_steps_metrics_and_bounds),
        cmocka_unit_test(names_the_place_and_the_cause),
        cmocka_unit_test(our_suites_each_have_a_chart_and_a_finding),
        cmocka_unit_test(damaged_suites_give_a_definition_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
