/* Few samples, ties and gaps: the statistics claim no more than the data holds. */
#include "analyze/curve.h"
#include "analyze/sequential.h"

#include <glib.h>
#include <math.h>

#include "tests/unit.h"

#define assert_near(a, b) assert_true(fabs((a) - (b)) < 1e-6)

static const double ONES[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
static const double TWOS[] = {2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2};

static void no_data_gives_no_number(G_GNUC_UNUSED void **state)
{
    assert_true(isnan(stats_median(NULL, 0)));
    assert_true(isnan(stats_geometric_mean(NULL, 0)));
    assert_true(isnan(stats_median_interval(NULL, 0, 0.95).low));
    assert_true(isnan(stats_ratio(ONES, 3, NULL, 0, 0.95).value));
    assert_true(isnan(stats_paired_ratio(NULL, NULL, 0, 0.95).value));
    assert_true(isnan(sequential_ratio(NULL, NULL, 0, 0.95).value));
    assert_true(isnan(curve_fit_power(TWOS, ONES, 5, 0.95).exponent.value));
    assert_false(stats_differ(ONES, 12, NULL, 0));
}

static void few_samples_admit_their_coverage(G_GNUC_UNUSED void **state)
{
    const double values[] = {3, 9, 1, 4, 7};
    estimate five = stats_median_interval(values, 5, 0.95);
    assert_true(five.value == 4 && five.low == 1 && five.high == 9);
    assert_near(five.coverage, 0.9375);
    assert_near(stats_median_interval(values, 3, 0.95).coverage, 0.75);
    assert_near(stats_median_interval(values, 1, 0.95).coverage, 0);
    assert_near(stats_ratio(values, 3, ONES, 3, 0.95).coverage, 0.9);
    assert_near(stats_paired_ratio(values, ONES, 4, 0.95).coverage, 0.875);
    assert_true(isinf(curve_fit_power(values, values, 2, 0.95).exponent.high));
}

static void ties_are_no_difference(G_GNUC_UNUSED void **state)
{
    assert_near(stats_rank_test(ONES, 12, ONES, 12), 1);
    assert_false(stats_differ(ONES, 3, TWOS, 3));
    assert_true(stats_differ(ONES, 4, TWOS, 4));
    assert_near(stats_ratio(TWOS, 5, ONES, 7, 0.95).low, 2);
}

static void sequential_interval_opens_at_seven_pairs(G_GNUC_UNUSED void **state)
{
    estimate early = sequential_ratio(TWOS, ONES, 6, 0.95);
    assert_true(early.low == 0 && isinf(early.high));
    assert_near(early.value, 2);
    assert_true(sequential_progress(TWOS, ONES, 6, 1, 0.95) < 1);

    estimate late = sequential_ratio(TWOS, ONES, 7, 0.95);
    assert_true(late.low > 1.6 && late.low < 2 && late.high > 2 && late.high < 2.4);
    assert_true(sequential_progress(TWOS, ONES, 7, late.low * 0.999, 0.95) >= 1);
    assert_true(sequential_progress(TWOS, ONES, 7, late.low * 1.001, 0.95) < 1);
}

static void crossings_are_interpolated(G_GNUC_UNUSED void **state)
{
    const double x[] = {1, 10, 100, 1000};
    const double rising[] = {0.1, 0.4, NAN, 0.6};
    const double falling[] = {100, 10, 1, 0.1};
    assert_near(curve_reaches(x, rising, 4, 0.5, CURVE_LOG, CURVE_LINEAR), 100);
    assert_near(curve_reaches(x, rising, 4, 0.5, CURVE_LINEAR, CURVE_LINEAR), 505);
    assert_near(curve_reaches(x, rising, 4, 0.1, CURVE_LOG, CURVE_LOG), 1);
    assert_near(curve_meets(x, falling, TWOS, 4, CURVE_LOG, CURVE_LOG), 50);
    assert_true(isnan(curve_reaches(x, rising, 4, 0.7, CURVE_LOG, CURVE_LINEAR)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_data_gives_no_number),
        cmocka_unit_test(few_samples_admit_their_coverage),
        cmocka_unit_test(ties_are_no_difference),
        cmocka_unit_test(sequential_interval_opens_at_seven_pairs),
        cmocka_unit_test(crossings_are_interpolated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
