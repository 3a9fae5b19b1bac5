#include "tests/analyze/noise.h"

#include <math.h>

const char *noise_name(noise_kind kind)
{
    return (const char *[]){"normal", "heavy-tailed", "spiky", "bursty"}[kind];
}

static double uniform(noise *source) { return 1 - g_rand_double(source->random); }

static double normal(noise *source)
{
    double radius = sqrt(-2 * log(uniform(source)));
    return radius * cos(2 * M_PI * uniform(source));
}

static double delay(noise *source)
{
    if (source->kind == NOISE_SPIKY)
        return uniform(source) < 1.0 / 7 ? -0.3 * log(uniform(source)) : 0;
    if (source->kind != NOISE_BURSTY)
        return 0;
    if (uniform(source) < (source->in_burst ? 0.1 : 0.05))
        source->in_burst = !source->in_burst;
    return source->in_burst ? 0.4 + 0.15 * normal(source) : 0;
}

double noise_next(noise *source)
{
    double jitter = source->kind == NOISE_HEAVY ? tan(M_PI * uniform(source)) / 2 : normal(source);
    return exp(fmin(20, fmax(-20, source->spread * jitter)) + delay(source));
}
