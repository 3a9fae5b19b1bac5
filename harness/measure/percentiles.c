#include "measure/percentiles.h"

#include <stdio.h>
#include <string.h>

#define MEAN (-1.0)

static const struct {
    const char *name;
    double percent;
} statistics[STATISTIC_COUNT] = {{"p50", 50},    {"p90", 90},  {"p99", 99},
                                 {"p999", 99.9}, {"max", 100}, {"mean", MEAN}};

statistic_name name_statistic(const char *histogram_name, unsigned statistic)
{
    const char *unit = strrchr(histogram_name, '_');
    int stem = (int)(unit ? (size_t)(unit - histogram_name) : strlen(histogram_name));
    statistic_name name;
    snprintf(name.text, sizeof name.text, "%.*s_%s%s", stem, histogram_name,
             statistics[statistic].name, unit ? unit : "");
    return name;
}

double histogram_statistic(const histogram *values, unsigned statistic)
{
    double percent = statistics[statistic].percent;
    return percent == MEAN ? histogram_mean(values) : (double)histogram_percentile(values, percent);
}

json_t *histogram_to_json(const histogram *values)
{
    json_t *buckets = json_array();
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++) {
        if (values->buckets[i]) {
            json_array_append_new(buckets, json_integer((json_int_t)i));
            json_array_append_new(buckets, json_integer((json_int_t)values->buckets[i]));
        }
    }
    return json_pack("{sI sI sf so}", "min", (json_int_t)values->min, "max",
                     (json_int_t)values->max, "sum", values->sum, "buckets", buckets);
}

bool histogram_add_json(histogram *total, const json_t *stored)
{
    json_int_t min, max;
    double sum;
    json_t *buckets;
    if (json_unpack((json_t *)stored, "{sI sI sF so}", "min", &min, "max", &max, "sum", &sum,
                    "buckets", &buckets) != 0)
        return false;
    histogram part = {.min = (uint64_t)min, .max = (uint64_t)max, .sum = sum};
    for (size_t i = 0; i < json_array_size(buckets); i += 2) {
        json_int_t bucket = json_integer_value(json_array_get(buckets, i));
        json_int_t count = json_integer_value(json_array_get(buckets, i + 1));
        if (bucket < 0 || bucket >= HISTOGRAM_BUCKETS || count <= 0)
            return false;
        part.buckets[bucket] += (uint64_t)count;
        part.count += (uint64_t)count;
    }
    if (total)
        histogram_merge(total, &part);
    return true;
}
