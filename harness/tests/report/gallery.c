/* Writes a page with every kind of chart at its hardest, for the browser test and for the eye.
 * Usage: gallery FOLDER [all], where "all" adds PNG and PDF. */
#include "report/page.h"
#include "support/error.h"

#include <math.h>

typedef struct ordeal {
    const char *name;
    int pools;
    double spread; /* of the best pool over the worst */
    const char *const *names;
} ordeal;

static const char *const usual[] = {
    "adaptive",  "array",         "ring",      "linked",
    "busy-wait", "work-stealing", "inline",    "tbb",
    "gomp",      "libuv",         "glib",      "thread-per-task",
    "llvm-omp",  "rayon",         "taskflow",  "priority",
    "mpmc",      "bounded",       "chase-lev", "elastic:core=2:max=5:queue=100:policy=caller-runs"};

static const char *const awkward[] = {
    "</script><b>x",
    "`touch ran`",
    "it's \"so\" \\n\\",
    "a_b^c {/Symbol d} @e 100% %s",
    "&#x3c; & &amp; # ;",
    "=1+1 #1 '2 \"3 `4",
    "池子 größe\ttab\nline \xff",
    "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW"};

static chart *start(page *out, const ordeal *test, chart_kind kind, const char *what)
{
    g_autofree char *name = g_strdup_printf("%s-%s", test->name, what);
    g_autofree char *title = g_strdup_printf("%s: %s", name, test->names[test->pools - 1]);
    chart_spec spec = {kind,        name,
                       title,       "Higher is better. Whiskers are 95% intervals.",
                       {"workers"}, {"tasks a second"}};
    if (kind == CHART_SCATTER || kind == CHART_TIMELINE)
        spec.x = (chart_axis){"time", CHART_NANOSECONDS};
    if (kind == CHART_HEAT_MAP)
        spec.value = (chart_axis){"share of the best", CHART_SHARE};
    if (kind == CHART_RATIOS)
        spec.value = (chart_axis){"new ÷ old", CHART_FACTOR, CHART_LOG};
    chart *started = chart_new(&spec);
    page_chart(out, started);
    return started;
}

static chart_point point_of(const ordeal *test, int pool, const char *row, double x, double best)
{
    double value = best / pow(test->spread, (double)pool / MAX(test->pools - 1, 1));
    return (chart_point){test->names[pool],
                         row,
                         x,
                         value,
                         value * 0.9,
                         value * 1.07,
                         .failure = pool == 3 ? "crashed" : NULL};
}

static void add_pool_charts(page *out, const ordeal *test)
{
    static const char *const workloads[] = {"sleep", "cpu:grain=1us:tasks=5000", "nested", "empty"};
    chart *bars = start(out, test, CHART_BARS, "bars");
    chart *lines = start(out, test, CHART_LINES, "lines");
    chart *scatter = start(out, test, CHART_SCATTER, "scatter");
    chart *heat_map = start(out, test, CHART_HEAT_MAP, "heat-map");
    chart *ratios = start(out, test, CHART_RATIOS, "ratios");
    chart_add_guide(lines, CHART_SLOPE, 4e6, "ideal");
    chart_add_guide(lines, CHART_BEYOND_X, 4, "oversubscribed");
    chart_add_guide(ratios, CHART_AT_VALUE, 1.03, "threshold");
    for (int pool = 0; pool < test->pools; pool++) {
        chart_point point = point_of(test, pool, "2 workers", 0, 8e6);
        point.note = pool < 2 ? "tie" : NULL;
        chart_add(bars, &point);
        point = point_of(test, pool, NULL, (1 + pool % 3) * 1e9 / point.value, 8e6);
        chart_add(scatter, &point);
        point = point_of(test, pool, test->names[pool], 0, 1.2);
        point.series = "wall time";
        point.note = "inconclusive";
        chart_add(ratios, &point);
        for (int i = 0; i < 4; i++) {
            point = point_of(test, pool, NULL, 1 << i, 4e6 * pow(MIN(1 << i, 4), 0.8));
            point.failure = pool == 1 && i == 2 ? "too-slow" : point.failure;
            chart_add(lines, &point);
            point = point_of(test, pool, workloads[i], 0, 1);
            point.value = pow(point.value, (i + 1) / 4.0);
            chart_add(heat_map, &point);
        }
    }
}

static void add_timeline(page *out, const ordeal *test)
{
    chart *timeline = start(out, test, CHART_TIMELINE, "timeline");
    for (int lane = 0; lane < test->pools; lane++) {
        double length = 2e8 / pow(fmin(test->spread, 1e4), lane % 4 / 3.0);
        for (int task = 0; task * length * 1.5 < 1e9; task++) {
            double from = task * length * 1.5;
            chart_add(timeline, &(chart_point){lane % 2 ? "stolen" : "own", test->names[lane], from,
                                               from + length, .note = "67% busy"});
        }
    }
}

static void add_charts_with_no_value(page *out)
{
    static const ordeal test = {"failed", 1, 1, usual};
    for (chart_kind kind = CHART_BARS; kind <= CHART_TIMELINE; kind++)
        chart_add(start(out, &test, kind, "chart"), &(chart_point){"ring", "cpu", 1, NAN});
    start(out, &test, CHART_BARS, "empty");
    chart_add(start(out, &test, CHART_LINES, "zero"), &(chart_point){"ring"});
}

int main(int argc, char **argv)
{
    static const ordeal ordeals[] = {{"one", 1, 1, usual},
                                     {"eight", 8, 12, usual},
                                     {"twenty", 20, 1e6, usual},
                                     {"awkward", G_N_ELEMENTS(awkward), 1.01, awkward}};
    g_autoptr(page) out = page_new();
    page_title(out, "Gallery", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        page_meet_pool(out, usual[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(ordeals); i++) {
        page_section(out, ordeals[i].name);
        add_pool_charts(out, &ordeals[i]);
        add_timeline(out, &ordeals[i]);
    }
    page_section(out, "No value");
    add_charts_with_no_value(out);

    g_autoptr(GError) error = NULL;
    bool complete = false;
    if (!page_write(out, argv[1], &(draw_options){argc > 2, argc > 2}, &complete, &error))
        return (int)print_error(error);
    return complete ? EXIT_OK : EXIT_UNCHECKED;
}
