/* The links that flows make, and what is concluded from a replay. */
#include "advise/excerpt.h"

#include <math.h>

#include "tests/unit.h"

static trace *parse(const char *text)
{
    trace *work = trace_parse(text, strlen(text), &(trace_options){0}, NULL);
    assert_non_null(work);
    return work;
}

static void add_slice(GString *json, int thread, int at_us, const char *in, const char *out)
{
    g_string_append_printf(json,
                           "{\"ph\":\"X\",\"tid\":%d,\"ts\":%d,\"dur\":100,\"bind_id\":\"0x1\","
                           "\"flow_in\":%s,\"flow_out\":%s},",
                           thread, at_us, in, out);
}

static void a_slice_that_passes_a_flow_on_is_the_parent_of_all_who_take_it(void **state)
{
    (void)state;
    g_autoptr(GString) json = g_string_new("[");
    add_slice(json, 1, 10, "true", "true");
    add_slice(json, 2, 20, "true", "false");
    add_slice(json, 3, 20, "true", "false");
    add_slice(json, 4, 500, "true", "false");
    add_slice(json, 5, 0, "false", "true");
    g_autoptr(trace) work = parse(json->str);
    assert_int_equal(work->tasks->len, 4);
    assert_int_equal(trace_at(work, 0)->parent, NO_PARENT);
    for (size_t i = 1; i < 4; i++) {
        assert_int_equal(trace_at(work, i)->parent, 0);
        assert_int_equal(trace_at(work, i)->arrival_ns, 10000);
    }
}

static void the_idle_end_of_a_short_batch_is_no_lack_of_capacity(void **state)
{
    (void)state;
    g_autoptr(trace) work = parse("arrival_ms,cpu_ms,blocked_ms\n0,0,10\n0,0,10\n0,0,10\n");
    g_autoptr(job_list) jobs = job_list_new(work);
    g_autoptr(excerpt) batch = excerpt_new(jobs, (excerpt_limits){1e9, 0, 2, 2, 1});
    /* A perfect pool of two takes 20 ms over these three, but 15 ms over each three of many. */
    assert_true(excerpt_steady_ns(batch, 2, 2, 20e6) == 15e6);
    assert_true(excerpt_steady_ns(batch, 2, 2, 26e6) == 21e6);
    assert_true(excerpt_steady_ns(batch, 1, 2, 31e6) == 31e6);
    assert_true(excerpt_steady_ns(batch, 2, 2, 1e6) == 15e6);
    assert_true(isnan(excerpt_steady_ns(batch, 2, 2, NAN)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slice_that_passes_a_flow_on_is_the_parent_of_all_who_take_it),
        cmocka_unit_test(the_idle_end_of_a_short_batch_is_no_lack_of_capacity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
