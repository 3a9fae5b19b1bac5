#include "analyze/stats.h"

#include "analyze/distribution.h"

#include <math.h>
#include <stdlib.h>

static const estimate NO_ESTIMATE = {NAN, NAN, NAN, 0};

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double *sorted_copy(const double *values, size_t count)
{
    double *copy = g_memdup2(values, count * sizeof *values);
    qsort(copy, count, sizeof *copy, ascending);
    return copy;
}

double stats_quantile(const double *values, size_t count, double fraction)
{
    if (count == 0)
        return NAN;
    g_autofree double *sorted = sorted_copy(values, count);
    double position = CLAMP(fraction, 0, 1) * (double)(count - 1);
    double below = sorted[(size_t)position];
    double above = sorted[(size_t)ceil(position)];
    return below == above ? below : below + (above - below) * (position - floor(position));
}

double stats_median(const double *values, size_t count)
{
    return stats_quantile(values, count, 0.5);
}

double stats_geometric_mean(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += log(values[i]);
    return count ? exp(sum / (double)count) : NAN;
}

estimate stats_median_interval(const double *values, size_t count, double confidence)
{
    if (count == 0)
        return NO_ESTIMATE;
    g_autofree double *sorted = sorted_copy(values, count);
    g_auto(null_count) null = null_count_of_signs(count);
    estimate median = {.value = stats_median(values, count)};
    size_t trim = null_count_trim(&null, confidence, &median.coverage);
    median.low = sorted[trim];
    median.high = sorted[count - 1 - trim];
    return median;
}

/* All sums a[i] + b[j] of two sorted vectors, which are too many to list. */
typedef struct sum_table {
    const double *a, *b;
    size_t a_count, b_count;
    bool triangular; /* only those with j >= i */
} sum_table;

static size_t sums_up_to(const sum_table *table, double limit)
{
    size_t found = 0;
    size_t end = table->b_count;
    for (size_t i = 0; i < table->a_count; i++) {
        size_t begin = table->triangular ? i : 0;
        while (end > 0 && table->a[i] + table->b[end - 1] > limit)
            end--;
        found += end > begin ? end - begin : 0;
    }
    return found;
}

/* The sum that `rank` others come before. */
static double sum_at_rank(const sum_table *table, size_t rank)
{
    double low = table->a[0] + table->b[0];
    double high = table->a[table->a_count - 1] + table->b[table->b_count - 1];
    for (int step = 0; step < 80; step++) {
        double middle = (low + high) / 2;
        if (sums_up_to(table, middle) > rank)
            high = middle;
        else
            low = middle;
    }
    return high;
}

/* The median of a table of logarithms and its interval, as ratios. */
static estimate median_ratio(const sum_table *table, const null_count *null, double confidence)
{
    size_t last = null->total - 1;
    estimate ratio = {
        .value = exp((sum_at_rank(table, last / 2) + sum_at_rank(table, last - last / 2)) / 2)};
    size_t trim = null_count_trim(null, confidence, &ratio.coverage);
    ratio.low = exp(sum_at_rank(table, trim));
    ratio.high = exp(sum_at_rank(table, last - trim));
    return ratio;
}

static double negated(double value) { return -value; }
static double negated_log(double value) { return -log(value); }

static double *sorted_image(const double *values, size_t count, double (*map)(double))
{
    double *image = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        image[i] = map(values[i]);
    qsort(image, count, sizeof *image, ascending);
    return image;
}

double stats_rank_test(const double *a, size_t a_count, const double *b, size_t b_count)
{
    if (a_count == 0 || b_count == 0)
        return 1;
    g_autofree double *plus = sorted_copy(a, a_count);
    g_autofree double *minus = sorted_image(b, b_count, negated);
    sum_table differences = {plus, minus, a_count, b_count, false};
    g_auto(null_count) null = null_count_of_rank_sums(a_count, b_count);

    /* A tie counts half, and the half is rounded towards "no difference". */
    size_t twice_u = sums_up_to(&differences, 0) + sums_up_to(&differences, nextafter(0, -1));
    size_t u = (MIN(twice_u, 2 * null.total - twice_u) + 1) / 2;
    return fmin(1, 2 * null_count_tail(&null, u));
}

bool stats_differ(const double *a, size_t a_count, const double *b, size_t b_count)
{
    return stats_rank_test(a, a_count, b, b_count) < 1 - STATS_CONFIDENCE;
}

estimate stats_ratio(const double *top, size_t top_count, const double *bottom, size_t bottom_count,
                     double confidence)
{
    if (top_count == 0 || bottom_count == 0)
        return NO_ESTIMATE;
    g_autofree double *plus = sorted_image(top, top_count, log);
    g_autofree double *minus = sorted_image(bottom, bottom_count, negated_log);
    g_auto(null_count) null = null_count_of_rank_sums(top_count, bottom_count);
    return median_ratio(&(sum_table){plus, minus, top_count, bottom_count, false}, &null,
                        confidence);
}

estimate stats_paired_ratio(const double *top, const double *bottom, size_t count,
                            double confidence)
{
    if (count == 0)
        return NO_ESTIMATE;
    /* Sums of two halves are the averages of two pairs. */
    g_autofree double *halves = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        halves[i] = log(top[i] / bottom[i]) / 2;
    qsort(halves, count, sizeof *halves, ascending);
    g_auto(null_count) null = null_count_of_signed_ranks(count);
    return median_ratio(&(sum_table){halves, halves, count, count, true}, &null, confidence);
}
