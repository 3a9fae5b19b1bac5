#include "report/survey.h"

#include "report/names.h"
#include "support/format.h"

static void contest_free(contest *self)
{
    g_ptr_array_unref(self->cells);
    g_ptr_array_unref(self->planned);
    g_free(self);
}

static void workload_contests_free(workload_contests *self)
{
    g_ptr_array_unref(self->contests);
    g_free(self);
}

char *choice_key(const choice *chosen)
{
    return g_strconcat(chosen->name, ":", chosen->settings, NULL);
}

static int by_workers(const void *a, const void *b)
{
    unsigned left = (*(contest *const *)a)->workers, right = (*(contest *const *)b)->workers;
    return (left > right) - (left < right);
}

static const contest *choose_featured(const GPtrArray *contests)
{
    const contest *featured = contests->pdata[0];
    for (guint i = 1; i < contests->len; i++) {
        const contest *next = contests->pdata[i];
        if (next->scored > 0 && (!next->oversubscribed || featured->scored == 0))
            featured = next;
    }
    return featured;
}

static contest *contest_new(GPtrArray *cells)
{
    const cell *first = cells->pdata[0];
    contest *self = g_new(contest, 1);
    *self = (contest){first->workload,
                      first->workers,
                      cell_oversubscribed(first),
                      g_ptr_array_copy(cells, NULL, NULL),
                      0,
                      g_ptr_array_ref(cells)};
    g_ptr_array_sort(self->cells, cell_compare_fastest_first);
    for (guint i = 0; i < cells->len; i++)
        self->scored += ((cell *)cells->pdata[i])->status == CELL_OK;
    return self;
}

GPtrArray *survey_run(const results *run)
{
    GPtrArray *survey = g_ptr_array_new_with_free_func((GDestroyNotify)workload_contests_free);
    g_autoptr(names) workloads = names_new();
    g_autoptr(GPtrArray) contests = results_contests(run);
    for (guint i = 0; i < contests->len; i++) {
        contest *next = contest_new(contests->pdata[i]);
        g_autofree char *key = choice_key(next->workload);
        if (names_add(workloads, key)) {
            workload_contests *added = g_new(workload_contests, 1);
            *added = (workload_contests){
                next->workload, g_ptr_array_new_with_free_func((GDestroyNotify)contest_free)};
            g_ptr_array_add(survey, added);
        }
        workload_contests *group = survey->pdata[names_number(workloads, key)];
        g_ptr_array_add(group->contests, next);
    }
    for (guint i = 0; i < survey->len; i++) {
        workload_contests *group = survey->pdata[i];
        g_ptr_array_sort(group->contests, by_workers);
        group->featured = choose_featured(group->contests);
    }
    return survey;
}

bool cell_is_baseline(const cell *scored) { return scored->promises.traits & PB_TRAIT_SERIAL; }

const cell *contest_leader(const contest *among)
{
    for (guint i = 0; i < among->scored; i++)
        if (!cell_is_baseline(among->cells->pdata[i]))
            return among->cells->pdata[i];
    return among->scored > 0 ? among->cells->pdata[0] : NULL;
}

bool enough_samples(guint left, guint right)
{
    g_autofree double *split = g_new(double, left + right);
    for (guint i = 0; i < left + right; i++)
        split[i] = i;
    return left > 0 && stats_differ(split, left, split + left, right);
}

bool cell_ties(const cell *ranked)
{
    return ranked->tied && enough_samples(ranked->samples->len, ranked->samples->len);
}

char *workers_text(const contest *among)
{
    return g_strdup_printf("%u worker%s%s", among->workers, plural(among->workers),
                           among->oversubscribed ? " (oversubscribed)" : "");
}

chart_point cell_point(const cell *measured, const char *measure)
{
    if (measured->status != CELL_OK)
        return (chart_point){measured->pool->label, .failure = cell_status_name(measured->status)};
    estimate found = cell_estimate(measured, measure);
    return (chart_point){measured->pool->label, .value = found.value, .low = found.low,
                         .high = found.high};
}
