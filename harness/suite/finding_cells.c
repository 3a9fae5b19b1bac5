/* The findings that read one cell of each pool: best, ratio, threshold and order. */
#include "suite/finding.h"

#include <math.h>

static double value_of(const view *asked, const line *pool)
{
    return metric_estimate(view_metric(asked), line_cell(pool, 0)).value;
}

/* The pool with the highest or lowest value, but for `except`. NULL if none has a value. */
static const line *extreme(const group *cells, const view *asked, bool lowest, const line *except)
{
    const line *found = NULL;
    double best = NAN;
    for (unsigned i = 0; i < cells->lines->len; i++) {
        const line *pool = cells->lines->pdata[i];
        if (pool == except || (asked->against && !pool->is_against))
            continue;
        double value = value_of(asked, pool);
        if (isfinite(value) && (!found || (lowest ? value < best : value > best))) {
            found = pool;
            best = value;
        }
    }
    return found;
}

/* How many times better `pool` is than `other`. */
static estimate lead_of(const view *asked, const line *pool, const line *other)
{
    return ratio_between(view_metric(asked), line_cell(asked->lowest ? other : pool, 0),
                         line_cell(asked->lowest ? pool : other, 0));
}

/* A lead of exactly 1 is a tie. */
static suite_verdict is_ahead(estimate lead)
{
    suite_verdict verdict = verdict_of(lead, 1, NAN);
    return verdict == SUITE_HOLDS && lead.low == 1 ? SUITE_UNTOLD : verdict;
}

static void judge_claim_to_be_best(inquiry *self, const line *pool, const line *best)
{
    const view *asked = self->asked;
    const line *rival = extreme(self->cells, asked, asked->lowest, pool);
    if (!isfinite(value_of(asked, pool))) {
        inquiry_lacks(self, pool);
        return;
    }
    suite_verdict verdict = rival ? is_ahead(lead_of(asked, pool, rival)) : SUITE_UNTOLD;
    if (pool == best)
        self->verdict = MAX(self->verdict, verdict);
    else
        inquiry_say(self, verdict, "%s has %s", pool->name,
                    unit_format(view_metric(asked)->unit, value_of(asked, pool)).text);
}

void find_best(inquiry *self)
{
    const view *asked = self->asked;
    const line *best = extreme(self->cells, asked, asked->lowest, NULL);
    const line *next = extreme(self->cells, asked, asked->lowest, best);
    if (!best) {
        inquiry_say(self, SUITE_UNTOLD, "no pool has a value");
        return;
    }
    short_text value = unit_format(view_metric(asked)->unit, value_of(asked, best));
    estimate lead = next ? lead_of(asked, best, next) : (estimate){0};
    if (!next)
        inquiry_say(self, SUITE_MEASURED, "only %s has a value, %s", best->name, value.text);
    else if (is_ahead(lead) != SUITE_HOLDS)
        inquiry_say(self, SUITE_MEASURED, "%s has %s, and cannot be told from %s", best->name,
                    value.text, next->name);
    else
        inquiry_say(self, SUITE_MEASURED, "%s is best with %s, ahead of %s by a factor of %s",
                    best->name, value.text, next->name, estimate_format(CHART_FACTOR, lead).text);
    for (unsigned i = 0; asked->of && i < self->cells->lines->len; i++)
        if (((line *)self->cells->lines->pdata[i])->is_of)
            judge_claim_to_be_best(self, self->cells->lines->pdata[i], best);
}

typedef struct record {
    const char *name;
    GArray *ratios;
    double mean;
} record;

static void record_clear(void *data) { g_array_unref(((record *)data)->ratios); }

static record *record_for(GArray *records, const char *name)
{
    for (unsigned i = 0; i < records->len; i++)
        if (g_str_equal(g_array_index(records, record, i).name, name))
            return &g_array_index(records, record, i);
    record added = {name, g_array_new(FALSE, FALSE, sizeof(double))};
    g_array_append_val(records, added);
    return &g_array_index(records, record, records->len - 1);
}

static void record_group(GArray *records, const group *cells, const view *asked)
{
    const line *best = extreme(cells, asked, asked->lowest, NULL);
    if (!extreme(cells, asked, asked->lowest, best)) /* being alone is no win */
        return;
    for (unsigned i = 0; i < cells->lines->len; i++) {
        const line *pool = cells->lines->pdata[i];
        double ratio = pow(value_of(asked, pool) / value_of(asked, best), asked->lowest ? -1 : 1);
        if (!(ratio > 0 && isfinite(ratio)))
            continue;
        record *kept = record_for(records, pool->name);
        g_array_append_val(kept->ratios, ratio);
        kept->mean = stats_geometric_mean((double *)(void *)kept->ratios->data, kept->ratios->len);
    }
}

static int by_falling_mean(const void *a, const void *b)
{
    double left = ((const record *)a)->mean, right = ((const record *)b)->mean;
    return (left < right) - (left > right);
}

char *mean_ratios_to_best(const GPtrArray *groups, const view *asked)
{
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(record));
    g_array_set_clear_func(records, record_clear);
    for (unsigned i = 0; i < groups->len; i++)
        record_group(records, groups->pdata[i], asked);
    if (records->len == 0)
        return NULL;
    g_array_sort(records, by_falling_mean);
    GString *text = g_string_new("Geometric mean ratio to the best:");
    for (unsigned i = 0; i < records->len; i++) {
        const record *each = &g_array_index(records, record, i);
        g_string_append_printf(text, " %s %s", each->name, format_number(each->mean).text);
        if (each->ratios->len < groups->len)
            g_string_append_printf(text, " (over %u of the %u)", each->ratios->len, groups->len);
        g_string_append_c(text, i + 1 < records->len ? ';' : '.');
    }
    return g_string_free(text, FALSE);
}

/* Calls `look` on each pool that the finding is of and that has a value. */
static void for_each_subject(inquiry *self, void (*look)(inquiry *self, const line *pool))
{
    for (unsigned i = 0; i < self->cells->lines->len; i++) {
        const line *pool = self->cells->lines->pdata[i];
        if (!pool->is_of)
            continue;
        if (isfinite(value_of(self->asked, pool)))
            look(self, pool);
        else
            inquiry_lacks(self, pool);
    }
}

static estimate ratio_to(const view *asked, const line *pool, const line *rival)
{
    return ratio_between(view_metric(asked), line_cell(pool, 0), line_cell(rival, 0));
}

static suite_verdict verdict_against(const view *asked, const line *pool, const line *rival)
{
    return verdict_of(ratio_to(asked, pool, rival), asked->min, asked->max);
}

/* The claim is about every rival. The words are about the one that is hardest on it. */
static void compare_with_rivals(inquiry *self, const line *pool)
{
    const view *asked = self->asked;
    chart_unit unit = view_metric(asked)->unit;
    short_text own = unit_format(unit, value_of(asked, pool));
    const line *hardest =
        extreme(self->cells, asked, isnan(asked->min) && !isnan(asked->max), pool);
    if (!hardest) {
        inquiry_say(self, SUITE_UNTOLD, "%s has %s, and no rival has a value", pool->name,
                    own.text);
        return;
    }
    for (unsigned i = 0; i < self->cells->lines->len; i++) {
        const line *rival = self->cells->lines->pdata[i];
        if (rival->is_against && rival != pool && isfinite(value_of(asked, rival)) &&
            verdict_against(asked, pool, rival) > verdict_against(asked, pool, hardest))
            hardest = rival;
    }
    inquiry_say(self, verdict_against(asked, pool, hardest),
                "%s for %s and %s for %s, a ratio of %s", own.text, pool->name,
                unit_format(unit, value_of(asked, hardest)).text, hardest->name,
                estimate_format(CHART_FACTOR, ratio_to(asked, pool, hardest)).text);
}

void find_ratio(inquiry *self) { for_each_subject(self, compare_with_rivals); }

static void compare_with_bounds(inquiry *self, const line *pool)
{
    const view *asked = self->asked;
    estimate value = metric_estimate(view_metric(asked), line_cell(pool, 0));
    inquiry_say(self, verdict_of(value, asked->min, asked->max), "%s %s", pool->name,
                estimate_format(view_metric(asked)->unit, value).text);
}

void find_threshold(inquiry *self) { for_each_subject(self, compare_with_bounds); }

static bool rises_in(const view *asked, const cell *measured, const sample *taken)
{
    for (unsigned i = 1; i < asked->metrics->len; i++)
        if (!(metric_value(asked->metrics->pdata[i - 1], measured, taken) <
              metric_value(asked->metrics->pdata[i], measured, taken)))
            return false;
    return true;
}

/* An order is a fact about each sample, so it holds only if every sample shows it. */
static void count_orders(inquiry *self, const line *pool)
{
    const view *asked = self->asked;
    const cell *measured = line_cell(pool, 0);
    g_autoptr(GString) medians = g_string_new("");
    for (unsigned i = 0; i < asked->metrics->len; i++) {
        const metric *read = asked->metrics->pdata[i];
        double median = metric_estimate(read, measured).value;
        if (isnan(median)) {
            inquiry_lacks(self, pool);
            return;
        }
        g_string_append_printf(medians, "%s%s (%s)", i ? " before " : "", read->label,
                               unit_format(read->unit, median).text);
    }
    unsigned rising = 0, samples = measured->samples->len;
    for (unsigned i = 0; i < samples; i++)
        rising += rises_in(asked, measured, measured->samples->pdata[i]);
    suite_verdict verdict = rising == samples ? SUITE_HOLDS : rising ? SUITE_UNTOLD : SUITE_FAILS;
    inquiry_say(self, verdict, "%s has %s in %u of %u sample%s", pool->name, medians->str, rising,
                samples, plural(samples));
}

void find_order(inquiry *self) { for_each_subject(self, count_orders); }
