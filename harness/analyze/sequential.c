/* Testing by betting. If the true log ratio is m, the random order within a pair makes each log
 * ratio as likely to lie d above m as d below it. A gambler who bets on "above" then plays a fair
 * game, and Ville's inequality says that their wealth ever reaches 1 / alpha with a chance of at
 * most alpha. The interval is every m on which neither "above" nor "below" has got that rich. */
#include "analyze/sequential.h"

#include <glib.h>
#include <math.h>

/* The wealth is split between gamblers, one for each reach and stake, so that one of them suits
 * the noise whatever it is. A pair that lies `reach` or more from m wins or loses the whole stake,
 * and no more: this bounds what an outlier can do. */
static const double REACHES[] = {0.001, 0.02, 0.06, 0.18};
static const double STAKES[] = {0.25, 0.5, 0.75, 0.97};

/* The product of this many factors fits a double, which saves a logarithm a pair. */
enum { BLOCK = 128 };

typedef enum direction { BELOW = -1, ABOVE = 1 } direction;

static double gambler_log_wealth(const double *logs, size_t count, double centre, double slope,
                                 double stake)
{
    double sum = 0;
    for (size_t begin = 0; begin < count; begin += BLOCK) {
        double product = 1;
        for (size_t i = begin; i < MIN(count, begin + BLOCK); i++)
            product *= 1 + stake * CLAMP((logs[i] - centre) * slope, -1, 1);
        sum += log(product);
    }
    return sum;
}

static double log_of_sum(double log_a, double log_b)
{
    return fmax(log_a, log_b) + log1p(exp(-fabs(log_a - log_b)));
}

static double log_wealth(const double *logs, size_t count, double centre, direction bet)
{
    double total = -INFINITY;
    for (size_t r = 0; r < G_N_ELEMENTS(REACHES); r++)
        for (size_t s = 0; s < G_N_ELEMENTS(STAKES); s++)
            total = log_of_sum(total, gambler_log_wealth(logs, count, centre,
                                                         (double)bet / REACHES[r], STAKES[s]));
    return total - log(G_N_ELEMENTS(REACHES) * G_N_ELEMENTS(STAKES));
}

/* Each direction gets half of the error. */
static double log_goal(double confidence) { return log(2 / (1 - confidence)); }

/* The last centre that `bet` rules out. Wealth falls steadily as the centre moves its way. */
static double bound(const double *logs, size_t count, direction bet, double goal)
{
    double far = 0;
    for (size_t i = 0; i < count; i++)
        far = fmax(far, fabs(logs[i]));
    double kept = (double)bet * (far + 1);
    double ruled_out = -kept;
    if (log_wealth(logs, count, ruled_out, bet) < goal)
        return ruled_out * INFINITY;
    while (fabs(kept - ruled_out) > 1e-7) {
        double middle = (kept + ruled_out) / 2;
        if (log_wealth(logs, count, middle, bet) >= goal)
            ruled_out = middle;
        else
            kept = middle;
    }
    return ruled_out;
}

/* Clamped, so that a time of 0 is only one more outlier. */
static double *log_ratios(const double *top, const double *bottom, size_t count)
{
    double *logs = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        logs[i] = top[i] == bottom[i] ? 0 : fmax(-100, fmin(100, log(top[i] / bottom[i])));
    return logs;
}

estimate sequential_ratio(const double *top, const double *bottom, size_t count, double confidence)
{
    if (count == 0)
        return (estimate){NAN, 0, INFINITY, confidence};
    g_autofree double *logs = log_ratios(top, bottom, count);
    double from = bound(logs, count, ABOVE, log_goal(confidence));
    double to = bound(logs, count, BELOW, log_goal(confidence));

    /* Lopsided ratios have no one centre, and the bounds may cross: all between them is in doubt.
     */
    double low = fmin(from, to);
    double high = fmax(from, to);
    double median = stats_median(logs, count);
    return (estimate){exp(CLAMP(median, low, high)), exp(low), exp(high), confidence};
}

double sequential_progress(const double *top, const double *bottom, size_t count, double ratio,
                           double confidence)
{
    g_autofree double *logs = log_ratios(top, bottom, count);
    return log_wealth(logs, count, log(ratio), ABOVE) / log_goal(confidence);
}
