#include "analyze/distribution.h"

#include <math.h>

/* Up to these sizes the numbers of arrangements are whole numbers that a double holds exactly. */
enum { EXACT_PAIRS = 50, EXACT_PRODUCT = 625 };

static null_count exact_count(size_t total)
{
    null_count null = {.total = total, .mass = g_new0(double, total + 1)};
    null.mass[0] = 1;
    return null;
}

static null_count normalised(null_count null)
{
    double sum = 0;
    for (size_t k = 0; k <= null.total; k++)
        sum += null.mass[k];
    for (size_t k = 0; k <= null.total; k++)
        null.mass[k] /= sum;
    return null;
}

/* Multiplies the generating polynomial by 1 + sign * q^power. */
static void multiply(null_count *null, double sign, size_t power)
{
    for (size_t k = null->total; k >= power; k--)
        null->mass[k] += sign * null->mass[k - power];
}

null_count null_count_of_signs(size_t samples)
{
    null_count null = exact_count(samples);
    double n = (double)samples;
    for (size_t k = 0; k <= samples; k++)
        null.mass[k] =
            exp(lgamma(n + 1) - lgamma((double)k + 1) - lgamma(n - (double)k + 1) - n * M_LN2);
    return null;
}

null_count null_count_of_signed_ranks(size_t pairs)
{
    size_t total = pairs * (pairs + 1) / 2;
    if (pairs > EXACT_PAIRS)
        return (null_count){total, NULL, sqrt((double)total * (double)(2 * pairs + 1) / 12)};

    null_count null = exact_count(total);
    for (size_t rank = 1; rank <= pairs; rank++)
        multiply(&null, 1, rank);
    return normalised(null);
}

null_count null_count_of_rank_sums(size_t a_count, size_t b_count)
{
    size_t total = a_count * b_count;
    if (total > EXACT_PRODUCT)
        return (null_count){total, NULL,
                            sqrt((double)total * (double)(a_count + b_count + 1) / 12)};

    /* The Gaussian binomial coefficient: the product of (1 - q^(b + i)) / (1 - q^i). */
    null_count null = exact_count(total);
    for (size_t i = 1; i <= a_count; i++) {
        multiply(&null, -1, b_count + i);
        for (size_t k = i; k <= total; k++)
            null.mass[k] += null.mass[k - i];
    }
    return normalised(null);
}

void null_count_clear(null_count *null) { g_clear_pointer(&null->mass, g_free); }

double null_count_tail(const null_count *null, size_t count)
{
    if (!null->mass) {
        double distance = (double)null->total / 2 - ((double)count + 0.5);
        return erfc(distance / null->deviation / M_SQRT2) / 2;
    }
    double sum = 0;
    for (size_t k = 0; k <= count; k++)
        sum += null->mass[k];
    return sum;
}

size_t null_count_trim(const null_count *null, double confidence, double *coverage)
{
    size_t allowed = 0;
    size_t refused = (null->total + 1) / 2;
    while (allowed + 1 < refused) {
        size_t middle = allowed + (refused - allowed) / 2;
        if (1 - 2 * null_count_tail(null, middle) >= confidence)
            allowed = middle;
        else
            refused = middle;
    }
    *coverage = fmax(0, 1 - 2 * null_count_tail(null, allowed));
    return allowed;
}

/* The mass between -t and t, where t is sqrt(freedom) * tan(angle): a finite series in the cosine.
 */
static double student_mass(size_t freedom, double angle)
{
    gboolean odd = freedom % 2 == 1;
    double cosine = cos(angle);
    double term = odd ? cosine : 1;
    double sum = 0;
    for (size_t k = odd ? 3 : 2; k <= freedom; k += 2) {
        sum += term;
        term *= cosine * cosine * (double)(k - 1) / (double)k;
    }
    return odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_bound(size_t freedom, double confidence)
{
    double low = 0;
    double high = M_PI_2;
    for (int step = 0; step < 60; step++) {
        double middle = (low + high) / 2;
        if (student_mass(freedom, middle) < confidence)
            low = middle;
        else
            high = middle;
    }
    return sqrt((double)freedom) * tan(high);
}
