/* On simulated data, each interval holds the truth as often as it says. */
#include "analyze/curve.h"
#include "analyze/sequential.h"
#include "tests/analyze/noise.h"

#include <math.h>

#include "tests/unit.h"

enum { TRIALS = 1000, LONGEST = 200 };
static const double TRUTH = 1.1;

/* Runs one experiment, and says whether its interval held the truth and what it promised. */
typedef bool trial_fn(noise *source, size_t count, double *promised);

static bool holds(estimate interval, double truth, double *promised)
{
    *promised = interval.coverage;
    return interval.low <= truth && truth <= interval.high;
}

static void draw_pairs(noise *source, size_t count, double *top, double *bottom)
{
    for (size_t i = 0; i < count; i++) {
        bool top_first = g_rand_boolean(source->random);
        (top_first ? top : bottom)[i] = noise_next(source);
        (top_first ? bottom : top)[i] = noise_next(source);
        top[i] *= TRUTH;
    }
}

static bool median_trial(noise *source, size_t count, double *promised)
{
    double values[LONGEST];
    for (size_t i = 0; i < count; i++)
        values[i] = noise_next(source);
    return holds(stats_median_interval(values, count, 0.95), 1, promised);
}

static bool ratio_trial(noise *source, size_t count, double *promised)
{
    double top[LONGEST];
    double bottom[LONGEST];
    draw_pairs(source, count, top, bottom);
    return holds(stats_ratio(top, count, bottom, count, 0.95), TRUTH, promised);
}

static bool paired_trial(noise *source, size_t count, double *promised)
{
    double top[LONGEST];
    double bottom[LONGEST];
    draw_pairs(source, count, top, bottom);
    return holds(stats_paired_ratio(top, bottom, count, 0.95), TRUTH, promised);
}

static bool exponent_trial(noise *source, size_t count, double *promised)
{
    double x[LONGEST];
    double y[LONGEST];
    for (size_t i = 0; i < count; i++) {
        x[i] = exp2((double)i);
        y[i] = 3 * pow(x[i], TRUTH) * noise_next(source);
    }
    return holds(curve_fit_power(x, y, count, 0.95).exponent, TRUTH, promised);
}

/* One miss at any look fails the whole trial. */
static bool sequential_trial(noise *source, size_t count, double *promised)
{
    double top[LONGEST];
    double bottom[LONGEST];
    draw_pairs(source, count, top, bottom);
    *promised = 0.95;
    for (size_t seen = 1; seen < count; seen += 1 + seen / 20)
        if (sequential_progress(top, bottom, seen, TRUTH, 0.95) >= 1 ||
            sequential_progress(bottom, top, seen, 1 / TRUTH, 0.95) >= 1)
            return false;
    return true;
}

static void expect_coverage(const char *name, trial_fn *trial, noise_kind kind, size_t count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    noise source = {kind, 0.04, random};
    double promised = 0;
    double reached = 0;
    for (int i = 0; i < TRIALS; i++)
        reached += trial(&source, count, &promised) ? 1.0 / TRIALS : 0;
    print_message("%-10s %-12s n=%-3zu promised %.3f, reached %.3f\n", name, noise_name(kind),
                  count, promised, reached);
    assert_true(reached >= promised - 3 * sqrt(promised * (1 - promised) / TRIALS));
}

static void fixed_size_intervals_cover(G_GNUC_UNUSED void **state)
{
    const size_t counts[] = {3, 10, 60};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        expect_coverage("median", median_trial, NOISE_NORMAL, counts[i]);
        expect_coverage("median", median_trial, NOISE_HEAVY, counts[i]);
        expect_coverage("exponent", exponent_trial, NOISE_NORMAL, counts[i]);
        for (noise_kind kind = 0; kind < NOISE_KINDS; kind++) {
            expect_coverage("ratio", ratio_trial, kind, counts[i]);
            expect_coverage("paired", paired_trial, kind, counts[i]);
        }
    }
}

static void sequential_interval_covers_at_every_look(G_GNUC_UNUSED void **state)
{
    for (noise_kind kind = 0; kind < NOISE_KINDS; kind++)
        expect_coverage("sequential", sequential_trial, kind, LONGEST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixed_size_intervals_cover),
        cmocka_unit_test(sequential_interval_covers_at_every_look),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
