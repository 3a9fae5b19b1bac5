#include "kit/histogram.h"

#include <math.h>

enum { PER_DOUBLING = 1 << HISTOGRAM_PRECISION_BITS };

/* A bucket is a small floating-point number: how far the value was shifted, and what was left. */
static size_t bucket_of(uint64_t value)
{
    int shift = 63 - __builtin_clzll(value | PER_DOUBLING) - HISTOGRAM_PRECISION_BITS;
    return (size_t)shift * PER_DOUBLING + (size_t)(value >> shift);
}

uint64_t histogram_bucket_value(size_t bucket)
{
    if (bucket < 2 * PER_DOUBLING)
        return bucket;
    size_t shift = bucket / PER_DOUBLING - 1;
    uint64_t lowest = (uint64_t)(bucket - shift * PER_DOUBLING) << shift;
    return lowest + (UINT64_C(1) << (shift - 1));
}

static void widen(histogram *into, uint64_t min, uint64_t max)
{
    if (into->count == 0 || min < into->min)
        into->min = min;
    if (max > into->max)
        into->max = max;
}

void histogram_record(histogram *into, uint64_t value)
{
    widen(into, value, value);
    into->count++;
    into->sum += (double)value;
    into->buckets[bucket_of(value)]++;
}

void histogram_merge(histogram *into, const histogram *from)
{
    if (from->count == 0)
        return;
    widen(into, from->min, from->max);
    into->count += from->count;
    into->sum += from->sum;
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
        into->buckets[i] += from->buckets[i];
}

uint64_t histogram_percentile(const histogram *values, double percent)
{
    /* Shaved, since 99.9 is no binary fraction and must not round a whole rank up to the next. */
    double rank = ceil(percent / 100 * (double)values->count * (1 - 1e-14));
    if (rank <= 1)
        return values->min;
    if (rank >= (double)values->count)
        return values->max;
    size_t bucket = 0;
    uint64_t seen = values->buckets[0];
    while ((double)seen < rank && bucket + 1 < HISTOGRAM_BUCKETS)
        seen += values->buckets[++bucket];
    uint64_t value = histogram_bucket_value(bucket);
    return value < values->min ? values->min : value > values->max ? values->max : value;
}

double histogram_mean(const histogram *values)
{
    return values->count ? values->sum / (double)values->count : 0;
}
