#include "measure/cell.h"

#include "measure/percentiles.h"

#include <math.h>

cell *cell_new_unchecked(const choice *pool, const choice *workload, unsigned workers)
{
    cell *self = g_new(cell, 1);
    *self = (cell){.pool = choice_ref(pool),
                   .workload = choice_ref(workload),
                   .workers = workers,
                   .samples = g_ptr_array_new_with_free_func((GDestroyNotify)sample_free),
                   .throughput = {NAN, NAN, NAN, 0},
                   .ratio_to_best = NAN};
    return self;
}

cell *cell_new(const choice *pool, const choice *workload, unsigned workers, GError **error)
{
    g_autoptr(cell) self = cell_new_unchecked(pool, workload, workers);
    return pool_promises(pool, workers, &self->promises, error) ? g_steal_pointer(&self) : NULL;
}

void cell_free(cell *self)
{
    choice_unref(self->pool);
    choice_unref(self->workload);
    json_decref(self->tags);
    g_free(self->reason);
    g_ptr_array_unref(self->samples);
    g_clear_pointer(&self->timeline, sample_free);
    g_free(self);
}

bool cell_is_open(const cell *self)
{
    return self->status == CELL_PENDING || self->status == CELL_OK;
}

void cell_add_sample(cell *self, sample *taken)
{
    g_autoptr(sample) owned = taken;
    if (!cell_is_open(self) || taken->status == CELL_PENDING)
        return;
    self->status = taken->status;
    if (taken->status == CELL_OK) {
        g_ptr_array_add(self->samples, g_steal_pointer(&owned));
        return;
    }
    self->reason = g_steal_pointer(&taken->reason);
    g_ptr_array_set_size(self->samples, 0);
}

bool cell_add_stored_sample(cell *self, const json_t *stored)
{
    g_autoptr(sample) taken = self ? sample_from_json(stored) : NULL;
    if (!taken || (taken->status == CELL_OK && taken->wall_ns < 1))
        return false;
    cell_add_sample(self, g_steal_pointer(&taken));
    return true;
}

void cell_add_observation(cell *self, sample *taken)
{
    self->observed |= taken->status != CELL_PENDING;
    if (taken->status != CELL_OK)
        cell_add_sample(self, taken);
    else if (taken->events && !self->timeline)
        self->timeline = taken;
    else
        sample_free(taken);
}

void cell_retry_if_failed(cell *self)
{
    if (self->status != CELL_FAILED)
        return;
    self->status = CELL_PENDING;
    self->observed = false;
    g_clear_pointer(&self->reason, g_free);
}

char *cell_name(const cell *self)
{
    return g_strdup_printf("%s/%s/workers:%u", self->pool->label, self->workload->label,
                           self->workers);
}

bool cell_oversubscribed(const cell *self)
{
    return self->workers > (self->machine ? self->machine->usable_cpus : pb_usable_cpus());
}

GArray *cell_values(const cell *self, const char *name)
{
    GArray *values = g_array_sized_new(FALSE, FALSE, sizeof(double), self->samples->len);
    for (unsigned i = 0; i < self->samples->len; i++) {
        double value = sample_value(self->samples->pdata[i], name);
        if (!isnan(value))
            g_array_append_val(values, value);
    }
    return values;
}

histogram *cell_histogram(const cell *self, const char *name)
{
    g_autofree histogram *total = g_new0(histogram, 1);
    for (unsigned i = 0; i < self->samples->len; i++)
        sample_add_histogram(self->samples->pdata[i], name, total);
    return total->count > 0 ? g_steal_pointer(&total) : NULL;
}

static char **keys_over_samples(const cell *self, bool of_histograms)
{
    g_autoptr(json_t) all = json_object();
    for (unsigned i = 0; i < self->samples->len; i++) {
        const sample *taken = self->samples->pdata[i];
        json_object_update_missing(all, of_histograms ? taken->histograms : taken->metrics);
    }
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at))
        g_strv_builder_add(names, json_object_iter_key(at));
    return g_strv_builder_end(names);
}

char **cell_histogram_names(const cell *self) { return keys_over_samples(self, true); }

char **cell_metric_names(const cell *self) { return keys_over_samples(self, false); }

/* NaN unless `name` is a statistic of one of the cell's histograms. */
static double pooled_statistic(const cell *self, const char *name)
{
    g_auto(GStrv) histograms = cell_histogram_names(self);
    for (char **stem = histograms; *stem; stem++) {
        for (unsigned statistic = 0; statistic < STATISTIC_COUNT; statistic++) {
            if (!g_str_equal(name, name_statistic(*stem, statistic).text))
                continue;
            g_autofree histogram *total = cell_histogram(self, *stem);
            return total ? histogram_statistic(total, statistic) : NAN;
        }
    }
    return NAN;
}

estimate cell_estimate(const cell *self, const char *name)
{
    g_autoptr(GArray) values = cell_values(self, name);
    estimate median = stats_median_interval((double *)values->data, values->len, STATS_CONFIDENCE);
    double pooled = pooled_statistic(self, name);
    if (isnan(pooled))
        return median;
    return (estimate){pooled, fmin(median.low, pooled), fmax(median.high, pooled), median.coverage};
}

static int by_wall_time(const void *a, const void *b)
{
    const sample *left = *(sample *const *)a, *right = *(sample *const *)b;
    return (left->wall_ns > right->wall_ns) - (left->wall_ns < right->wall_ns);
}

const sample *cell_typical_sample(const cell *self)
{
    if (self->samples->len == 0)
        return NULL;
    g_autofree sample **sorted =
        g_memdup2(self->samples->pdata, self->samples->len * sizeof(sample *));
    qsort(sorted, self->samples->len, sizeof *sorted, by_wall_time);
    return sorted[(self->samples->len - 1) / 2];
}
