/* A high-dynamic-range histogram of 64-bit values. Those below 256 are kept exactly, and the rest
 * to within 0.4%. Zeroed memory is an empty one. It is not thread-safe: merge one a thread, or let
 * tasks write to an array and record that afterwards. */
#ifndef WORKLOADS_KIT_HISTOGRAM_H
#define WORKLOADS_KIT_HISTOGRAM_H

#include <stddef.h>
#include <stdint.h>

enum {
    HISTOGRAM_PRECISION_BITS = 7, /* each doubling has 2^7 buckets */
    HISTOGRAM_BUCKETS = (64 - HISTOGRAM_PRECISION_BITS + 1) << HISTOGRAM_PRECISION_BITS
};

/* To store one, keep the four totals and the buckets that are not zero. */
typedef struct histogram {
    uint64_t count, min, max;
    double sum;
    uint64_t buckets[HISTOGRAM_BUCKETS];
} histogram;

void histogram_record(histogram *into, uint64_t value);
void histogram_merge(histogram *into, const histogram *from);

/* The value of rank ceil(percent / 100 * count). 0 and 100 give the exact minimum and maximum.
 * This and the mean are 0 for an empty histogram. */
uint64_t histogram_percentile(const histogram *values, double percent);
double histogram_mean(const histogram *values);

/* The middle of the values that a bucket holds. */
uint64_t histogram_bucket_value(size_t bucket);

#endif
