#include "support.h"

#include "kit/tally.h"

#include <math.h>
#include <stdlib.h>

enum { VALUES = 10000 };

static int compare_values(const void *left, const void *right)
{
    return (*(const uint64_t *)left > *(const uint64_t *)right) -
           (*(const uint64_t *)left < *(const uint64_t *)right);
}

/* Spread over every power of two. */
static uint64_t value_at(uint64_t index) { return tally_hash(tally_hash(index)) >> index % 64; }

static void percentiles_are_within_the_stated_error(void **state)
{
    (void)state;
    static histogram all;
    static uint64_t sorted[VALUES];
    for (uint64_t i = 0; i < VALUES; i++)
        histogram_record(&all, sorted[i] = value_at(i));
    qsort(sorted, VALUES, sizeof *sorted, compare_values);
    for (size_t rank = 1; rank <= VALUES; rank++) {
        double exact = (double)sorted[rank - 1];
        double found = (double)histogram_percentile(&all, 100.0 * (double)rank / VALUES);
        assert_true(fabs(found - exact) <= (exact < 256 ? 0 : 0.004 * exact));
    }
    assert_int_equal(histogram_percentile(&all, 0), sorted[0]);
    assert_int_equal(histogram_percentile(&all, 100), sorted[VALUES - 1]);
}

static void one_outlier_in_a_thousand_lies_beyond_p99_9(void **state)
{
    (void)state;
    static histogram values;
    for (int i = 0; i < 999; i++)
        histogram_record(&values, 10);
    histogram_record(&values, UINT64_MAX);
    assert_int_equal(histogram_percentile(&values, 99.9), 10);
    assert_int_equal(histogram_percentile(&values, 99.91), UINT64_MAX);
}

static void merging_is_recording_both(void **state)
{
    (void)state;
    static histogram both, parts[3], merged;
    for (uint64_t i = 0; i < VALUES; i++) {
        histogram_record(&both, 5 + value_at(i) % 100000);
        histogram_record(&parts[i % 2], 5 + value_at(i) % 100000);
    }
    for (size_t i = 0; i < 3; i++) /* the last is empty */
        histogram_merge(&merged, &parts[i]);
    assert_memory_equal(&merged, &both, sizeof both);
}

static void the_mean_is_exact_and_an_empty_one_gives_zero(void **state)
{
    (void)state;
    static histogram values;
    assert_int_equal(histogram_percentile(&values, 50), 0);
    assert_true(histogram_mean(&values) == 0);
    histogram_record(&values, 1000001);
    histogram_record(&values, 2000002);
    assert_true(histogram_mean(&values) == 1500001.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_within_the_stated_error),
        cmocka_unit_test(one_outlier_in_a_thousand_lies_beyond_p99_9),
        cmocka_unit_test(merging_is_recording_both),
        cmocka_unit_test(the_mean_is_exact_and_an_empty_one_gives_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
