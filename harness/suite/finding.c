#include "suite/finding.h"

#include <math.h>
#include <string.h>

/* An interval that is worth less than the range of three samples judges no claim. */
#define LEAST_SAMPLES 3
#define LEAST_COVERAGE 0.74

void inquiry_say(inquiry *self, suite_verdict verdict, const char *format, ...)
{
    self->verdict = MAX(self->verdict, verdict);
    if (self->clauses->len > 0)
        g_string_append(self->clauses, "; ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(self->clauses, format, arguments);
    va_end(arguments);
}

static bool makes_claim(const view *asked)
{
    if (asked->kind == VIEW_BEST)
        return asked->of != NULL;
    if (asked->kind == VIEW_THRESHOLD && asked->x)
        return false;
    return asked->kind == VIEW_ORDER || asked->kind == VIEW_CROSSOVER || !isnan(asked->min) ||
           !isnan(asked->max);
}

void inquiry_lacks(inquiry *self, const line *pool)
{
    const char *why = "too few values";
    for (unsigned i = 0; i < pool->cells->len; i++)
        if (line_cell(pool, i)->status != CELL_OK)
            why = cell_status_name(line_cell(pool, i)->status);
    inquiry_say(self, makes_claim(self->asked) ? SUITE_UNTOLD : SUITE_MEASURED, "%s has none (%s)",
                pool->name, why);
}

suite_verdict verdict_of(estimate measured, double min, double max)
{
    if (isnan(min) && isnan(max))
        return SUITE_MEASURED;
    if (!(measured.coverage >= LEAST_COVERAGE) || isnan(measured.low) || isnan(measured.high))
        return SUITE_UNTOLD;
    if (measured.high < min || measured.low > max)
        return SUITE_FAILS;
    return measured.low < min || measured.high > max ? SUITE_UNTOLD : SUITE_HOLDS;
}

static bool all_positive(const GArray *values)
{
    for (unsigned i = 0; i < values->len; i++)
        if (g_array_index(values, double, i) <= 0)
            return false;
    return values->len > 0;
}

estimate ratio_between(const metric *read, const cell *top, const cell *bottom)
{
    estimate a = metric_estimate(read, top), b = metric_estimate(read, bottom);
    estimate ratio = {a.value / b.value, a.low / b.high, a.high / b.low,
                      fmin(a.coverage, b.coverage)};
    g_autoptr(GArray) tops = metric_values(read, top);
    g_autoptr(GArray) bottoms = metric_values(read, bottom);
    if (!all_positive(tops) || !all_positive(bottoms))
        return ratio;
    /* The value stays that of the two figures which the charts show. */
    estimate ranked = stats_ratio((double *)(void *)tops->data, tops->len,
                                  (double *)(void *)bottoms->data, bottoms->len, STATS_CONFIDENCE);
    ratio.low = fmin(ranked.low, ratio.value);
    ratio.high = fmax(ranked.high, ratio.value);
    return ratio;
}

static short_text number_format(chart_unit unit, double value)
{
    return unit == CHART_FACTOR ? format_number(value) : unit_format(unit, value);
}

estimate_text estimate_format(chart_unit unit, estimate value)
{
    short_text middle = number_format(unit, value.value);
    short_text low = number_format(unit, value.low), high = number_format(unit, value.high);
    estimate_text result;
    if (isfinite(value.low) && isfinite(value.high) && strcmp(low.text, high.text) != 0)
        g_snprintf(result.text, sizeof result.text, "%s (%s to %s)", middle.text, low.text,
                   high.text);
    else
        g_strlcpy(result.text, middle.text, sizeof result.text);
    return result;
}

static char *bounds_text(const view *asked)
{
    chart_unit unit = asked->kind == VIEW_THRESHOLD ? view_metric(asked)->unit : CHART_FACTOR;
    short_text min = number_format(unit, asked->min), max = number_format(unit, asked->max);
    if (isnan(asked->min))
        return g_strdup_printf("at most %s", max.text);
    if (isnan(asked->max))
        return g_strdup_printf("at least %s", min.text);
    return g_strdup_printf("%s to %s", min.text, max.text);
}

/* What the clauses give. */
static char *topic_of(const view *asked)
{
    const char *label = view_metric(asked)->label;
    if (asked->kind == VIEW_ORDER)
        return g_strdup("order");
    if (asked->kind == VIEW_EXPONENT)
        return g_strdup_printf("exponent of %s against %s", label, asked->x->label);
    if (asked->kind != VIEW_THRESHOLD || !asked->x)
        return g_strdup(label);
    g_autofree char *bounds = bounds_text(asked);
    return g_strdup_printf("%s %s at which %s is %s", asked->lowest ? "lowest" : "highest",
                           asked->x->label, label, bounds);
}

static suite_verdict inquire(GStrvBuilder *evidence, const view *asked, const group *cells)
{
    static void (*const kinds[])(inquiry *) = {
        [VIEW_BEST] = find_best,           [VIEW_RATIO] = find_ratio,
        [VIEW_THRESHOLD] = find_threshold, [VIEW_ORDER] = find_order,
        [VIEW_EXPONENT] = find_exponent,   [VIEW_CROSSOVER] = find_crossover};
    g_autoptr(GString) clauses = g_string_new("");
    inquiry self = {asked, cells, clauses, SUITE_MEASURED};
    (asked->kind == VIEW_THRESHOLD && asked->x ? find_reach : kinds[asked->kind])(&self);
    if (clauses->len == 0)
        inquiry_say(&self, SUITE_UNTOLD, "the pools in question did not run");

    g_autofree char *topic = topic_of(asked);
    g_autofree char *sentence =
        *cells->setting ? g_strdup_printf("%s (%s): %s.", topic, cells->setting, clauses->str)
                        : g_strdup_printf("%s: %s.", topic, clauses->str);
    if (!g_ascii_isdigit(sentence[1])) /* p99 stays as it is */
        sentence[0] = g_ascii_toupper(sentence[0]);
    g_strv_builder_add(evidence, sentence);
    return self.verdict;
}

static bool has_pool(const results *run, const view *asked, char *pool)
{
    view only = *asked;
    only.of = (char *[]){pool, NULL};
    only.against = NULL;
    g_autoptr(GPtrArray) found = groups_of(run, &only, false);
    return found->len > 0;
}

/* A claim about several pools does not hold merely because those that ran bear it out. */
static suite_verdict note_absent_pools(GStrvBuilder *evidence, const results *run,
                                       const view *asked)
{
    suite_verdict verdict = SUITE_MEASURED;
    for (char **pool = asked->of; pool && *pool && makes_claim(asked); pool++) {
        if (has_pool(run, asked, *pool))
            continue;
        g_autofree char *sentence = g_strdup_printf("This run has no such cell for %s.", *pool);
        g_strv_builder_add(evidence, sentence);
        verdict = SUITE_UNTOLD;
    }
    return verdict;
}

static void add_closing_words(GStrvBuilder *evidence, const GPtrArray *groups, const view *asked)
{
    g_autofree char *sentence = NULL;
    if (asked->kind == VIEW_BEST && groups->len > 1) {
        sentence = mean_ratios_to_best(groups, asked);
    } else if (makes_claim(asked) && (!isnan(asked->min) || !isnan(asked->max))) {
        g_autofree char *bounds = bounds_text(asked);
        sentence = g_strdup_printf("The claim needs %s.", bounds);
    }
    if (sentence)
        g_strv_builder_add(evidence, sentence);
}

static bool has_few_samples(const results *run)
{
    for (unsigned i = 0; i < run->cells->len; i++) {
        const cell *measured = run->cells->pdata[i];
        if (measured->status == CELL_OK && measured->samples->len < LEAST_SAMPLES)
            return true;
    }
    return false;
}

suite_finding *finding_compute(const results *run, const view *asked)
{
    g_autoptr(GPtrArray) groups = groups_of(run, asked, asked->kind == VIEW_BEST);
    g_autoptr(GStrvBuilder) evidence = g_strv_builder_new();
    suite_verdict verdict = SUITE_MEASURED;
    for (unsigned i = 0; i < groups->len; i++) {
        suite_verdict here = inquire(evidence, asked, groups->pdata[i]);
        verdict = MAX(verdict, here);
    }
    if (groups->len == 0) {
        g_strv_builder_add(evidence, "This run has none of the cells that it needs.");
        verdict = SUITE_UNTOLD;
    } else {
        suite_verdict absence = note_absent_pools(evidence, run, asked);
        verdict = MAX(verdict, absence);
        add_closing_words(evidence, groups, asked);
        if (verdict == SUITE_UNTOLD && has_few_samples(run))
            g_strv_builder_add(evidence,
                               "An interval takes " G_STRINGIFY(LEAST_SAMPLES) " samples or more.");
    }
    suite_finding *found = g_new(suite_finding, 1);
    *found = (suite_finding){verdict, g_strdup(asked->words), g_strv_builder_end(evidence)};
    return found;
}

void finding_free(suite_finding *self)
{
    g_free(self->claim);
    g_strfreev(self->evidence);
    g_free(self);
}
