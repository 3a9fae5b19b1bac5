/* The statistics agree with SciPy on the fixed vectors of reference.json. */
#include "analyze/curve.h"
#include "analyze/sequential.h"

#include <glib.h>
#include <jansson.h>
#include <math.h>

#include "tests/unit.h"

typedef struct vector {
    double at[64];
    size_t count;
} vector;

static vector vector_named(const json_t *entry, const char *name)
{
    vector read = {.count = json_array_size(json_object_get(entry, name))};
    assert_in_range(read.count, 0, G_N_ELEMENTS(read.at));
    for (size_t i = 0; i < read.count; i++)
        read.at[i] = json_number_value(json_array_get(json_object_get(entry, name), i));
    return read;
}

static void expect(const json_t *entry, const char *name, vector ours)
{
    vector theirs = vector_named(entry, name);
    assert_int_equal(ours.count, theirs.count);
    for (size_t i = 0; i < ours.count; i++)
        if (!(fabs(ours.at[i] - theirs.at[i]) <= 1e-6 * fabs(theirs.at[i])))
            fail_msg("%s[%zu] is %.12g, and SciPy says %.12g", name, i, ours.at[i], theirs.at[i]);
}

static void expect_of_one_sample(const json_t *entry, const vector *a)
{
    vector quantiles = {{0, 0.25, 0.99, 1}, 4};
    for (size_t i = 0; i < quantiles.count; i++)
        quantiles.at[i] = stats_quantile(a->at, a->count, quantiles.at[i]);
    expect(entry, "quantiles", quantiles);
    expect(entry, "geometric_mean", (vector){{stats_geometric_mean(a->at, a->count)}, 1});
    estimate median = stats_median_interval(a->at, a->count, 0.95);
    expect(entry, "median_interval",
           (vector){{median.value, median.low, median.high, median.coverage}, 4});
}

static void expect_of_two_samples(const json_t *entry, const vector *a, const vector *b)
{
    expect(entry, "rank_test", (vector){{stats_rank_test(a->at, a->count, b->at, b->count)}, 1});
    estimate ratio = stats_ratio(a->at, a->count, b->at, b->count, 0.95);
    expect(entry, "ratio", (vector){{ratio.value, ratio.low, ratio.high}, 3});
}

static void expect_of_pairs(const json_t *entry, const double *a, const double *b, size_t count)
{
    estimate ratio = stats_paired_ratio(a, b, count, 0.95);
    expect(entry, "paired_ratio", (vector){{ratio.value, ratio.low, ratio.high}, 3});
    ratio = sequential_ratio(a, b, count, 0.95);
    expect(entry, "sequential_bounds",
           (vector){{ratio.low, ratio.high}, isinf(ratio.high) ? 0 : 2});
    power_law fit = curve_fit_power(a, b, count, 0.95);
    estimate slope = fit.exponent;
    expect(entry, "power_law",
           (vector){{slope.value, slope.low, slope.high, fit.factor, fit.r_squared}, 5});
}

static void agrees_with_scipy(G_GNUC_UNUSED void **state)
{
    json_auto_t *reference = json_load_file(REFERENCE_FILE, 0, NULL);
    const json_t *cases = json_object_get(reference, "cases");
    assert_int_equal(json_array_size(cases), 4);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *entry = json_array_get(cases, i);
        vector a = vector_named(entry, "a");
        vector b = vector_named(entry, "b");
        expect_of_one_sample(entry, &a);
        expect_of_two_samples(entry, &a, &b);
        expect_of_pairs(entry, a.at, b.at, MIN(a.count, b.count));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_scipy)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
