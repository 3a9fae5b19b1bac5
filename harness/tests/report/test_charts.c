/* Escaping, axes and the data files of charts. */
#include "report/canvas.h"
#include "report/file_names.h"
#include "support/escape.h"

#include <math.h>

#include "tests/unit.h"

static void assert_text(char *made, const char *expected)
{
    assert_string_equal(made, expected);
    g_free(made);
}

static void text_stays_text(void **state)
{
    (void)state;
    assert_text(escape_markup("<a b=\"c\">&\x01\xff\n"), "&lt;a b=&quot;c&quot;&gt;&amp; \uFFFD\n");
    assert_text(escape_markdown("a|b_`c`\n<d>"), "a\\|b\\_\\`c\\` \\<d\\>");
    assert_text(escape_spreadsheet("=1+1"), "'=1+1");
    assert_text(escape_spreadsheet("a=1"), "a=1");
    assert_text(escape_spreadsheet(""), "");
    assert_text(escape_gnuplot("`a`\"\n@b\\"), "\"\\140a\\140\\042 \\100b\\134\"");
    assert_text(escape_gnuplot("#12a3"), "\"\\043\\061\\062a3\"");
}

static void file_names_are_safe_and_distinct(void **state)
{
    (void)state;
    g_autoptr(file_names) files = file_names_new();
    assert_text(file_names_claim(files, "../CPU:grain=1us'"), "cpu-grain-1us");
    assert_text(file_names_claim(files, "cpu grain 1us"), "cpu-grain-1us--2");
    assert_text(file_names_claim(files, "cpu-grain-1us--2"), "cpu-grain-1us-2");
    assert_text(file_names_claim(files, "池"), "unnamed");
}

static void assert_axis_fits(const chart_axis *spec, double a, double b, bool from_zero)
{
    axis range = axis_start(spec);
    axis_add_value(&range, a);
    axis_add_value(&range, b);
    axis_fit(&range, from_zero);
    assert_true(axis_position(&range, fmin(a, b)) >= 0 && axis_position(&range, fmax(a, b)) <= 1);
    g_autoptr(GArray) ticks = axis_ticks(&range, 6);
    assert_in_range(ticks->len, 2, 8);
    for (guint i = 1; i < ticks->len; i++)
        assert_string_not_equal(g_array_index(ticks, tick, i).label,
                                g_array_index(ticks, tick, i - 1).label);
}

static void any_range_gets_distinct_ticks(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 20000; i++) {
        chart_axis spec = {"", (chart_unit)g_rand_int_range(random, 0, CHART_FACTOR + 1),
                           (chart_scale)g_rand_int_range(random, 0, CHART_LOG + 1)};
        double a = i % 50 ? pow(10, g_rand_double_range(random, -3, 9)) : 0;
        double b = a * (1 + pow(10, g_rand_double_range(random, -9, 7)));
        assert_axis_fits(&spec, i % 7 ? a : -a, b, g_rand_boolean(random));
    }
}

/* Takes the chart, and returns the rows of its data file. */
static char **data_rows(chart *from)
{
    g_autoptr(names) looks = names_new();
    g_autoptr(GString) script = g_string_new(NULL), data = g_string_new(NULL);
    canvas_render(from, looks, "test", script, data);
    chart_free(from);
    return g_strsplit(g_strchomp(strchr(data->str, '\n') + 1), "\n", -1);
}

static void a_failure_is_never_zero(void **state)
{
    (void)state;
    for (chart_kind kind = CHART_BARS; kind < CHART_TIMELINE; kind++) {
        chart *made = chart_new(&(chart_spec){kind});
        chart_add(made, &(chart_point){"ring", "cpu", .failure = "crashed"});
        g_auto(GStrv) rows = data_rows(made);
        assert_true(g_pattern_match_simple("*\tNaN\tNaN\tNaN\t*\tring\tcpu\tcrashed", rows[0]));
    }
}

static void pooled_spans_keep_their_share_of_the_time(void **state)
{
    (void)state;
    chart *made = chart_new(&(chart_spec){CHART_TIMELINE});
    chart_add(made, &(chart_point){"task", "full", 0, 1e6});
    for (int i = 0; i < 100000; i++)
        chart_add(made, &(chart_point){"task", "30%", 10.0 * i, 10.0 * i + 3});
    g_auto(GStrv) rows = data_rows(made);
    assert_in_range(g_strv_length(rows), 2, 5);
    double areas[2] = {0};
    for (guint i = 0; rows[i]; i++) {
        g_auto(GStrv) fields = g_strsplit(rows[i], "\t", -1);
        areas[i > 0] += (strtod(fields[1], NULL) - strtod(fields[0], NULL)) *
                        (strtod(fields[5], NULL) - strtod(fields[4], NULL));
    }
    assert_float_equal((areas[1] / areas[0]), 0.3, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(file_names_are_safe_and_distinct),
        cmocka_unit_test(any_range_gets_distinct_ticks),
        cmocka_unit_test(a_failure_is_never_zero),
        cmocka_unit_test(pooled_spans_keep_their_share_of_the_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
