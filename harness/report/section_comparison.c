#include "report/sections.h"

#include "report/quantity.h"

#define CELLS_A_CHART 40

static const struct {
    const char *key, *name;
} clocks[] = {{"wall", "wall time"}, {"cpu", "CPU time"}};

static tone verdict_tone(const char *verdict)
{
    if (g_str_equal(verdict, "slower") || g_str_equal(verdict, "failed"))
        return TONE_BAD;
    if (g_str_equal(verdict, "inconclusive"))
        return TONE_WARNING;
    return g_str_equal(verdict, "faster") ? TONE_GOOD : TONE_PLAIN;
}

static bool has_rough_interval(const json_t *comparison)
{
    const json_t *cells = json_object_get(comparison, "cells");
    for (size_t i = 0; i < json_array_size(cells); i++)
        if (json_is_true(json_object_get(json_array_get(cells, i), "rough")))
            return true;
    return false;
}

static char *title_of(const json_t *comparison)
{
    return g_strdup_printf("%s against %s", text_member(comparison, "new"),
                           text_member(comparison, "old"));
}

static chart *ratio_chart(const json_t *comparison)
{
    double threshold = number_member(comparison, "threshold");
    g_autofree char *title = title_of(comparison);
    g_autofree char *subtitle =
        has_rough_interval(comparison)
            ? g_strdup("Right of 1× is slower. Some whiskers are only rough allowances for drift.")
            : g_strdup_printf("Right of 1× is slower. Whiskers are %s intervals.",
                              format_percent(number_member(comparison, "confidence")).text);
    g_autofree char *band = g_strdup_printf("threshold, %s", format_percent(threshold).text);
    chart *ratios =
        chart_new(&(chart_spec){CHART_RATIOS, "ratios", title, subtitle,
                                .value = {"new time ÷ old time", CHART_FACTOR, CHART_LOG}});
    chart_add_guide(ratios, CHART_AT_VALUE, 1 / (1 + threshold), band);
    chart_add_guide(ratios, CHART_AT_VALUE, 1 + threshold, band);
    return ratios;
}

static void add_ratios(chart *ratios, const json_t *compared)
{
    const char *verdict = text_member(compared, "verdict");
    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++) {
        const json_t *times = json_object_get(compared, clocks[i].key);
        chart_point point = {clocks[i].name, text_member(compared, "name"),
                             .value = number_member(times, "ratio"),
                             /* A null bound is no bound. */
                             .low = fmax(number_member(times, "low"), 0),
                             .high = fmin(number_member(times, "high"), INFINITY),
                             .note = i == 0 ? verdict : NULL, .failure = times ? NULL : verdict};
        if (times || i == 0)
            chart_add(ratios, &point);
    }
}

static void add_row(page *out, const json_t *compared)
{
    const char *verdict = text_member(compared, "verdict");
    const json_t *wall = json_object_get(compared, "wall");
    page_row(out);
    page_text_cell(out, TONE_PLAIN, text_member(compared, "name"));
    page_text_cell(out, verdict_tone(verdict), verdict);
    page_number_cell(out, number_member(wall, "old_ns"), CHART_NANOSECONDS);
    page_number_cell(out, number_member(wall, "new_ns"), CHART_NANOSECONDS);
    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++) {
        const json_t *times = json_object_get(compared, clocks[i].key);
        page_number_cell(out, number_member(times, "ratio"), CHART_FACTOR);
        page_number_cell(out, number_member(times, "low"), CHART_FACTOR);
        page_number_cell(out, number_member(times, "high"), CHART_FACTOR);
    }
    page_text_cell(out, TONE_PLAIN, text_member(compared, "reason"));
}

/* A pass is good news only as far as the cells were decided. */
static tone outcome_tone(const json_t *comparison)
{
    const char *outcome = text_member(comparison, "outcome");
    if (!g_str_equal(outcome, "pass"))
        return g_str_equal(outcome, "regression") ? TONE_BAD : TONE_WARNING;
    const json_t *compared;
    size_t i;
    json_array_foreach (json_object_get(comparison, "cells"), i, compared)
        if (verdict_tone(text_member(compared, "verdict")) == TONE_WARNING)
            return TONE_PLAIN;
    return TONE_GOOD;
}

static void add_summary(page *out, const json_t *comparison)
{
    g_autofree char *title = title_of(comparison);
    page_title(out, title, NULL);
    page_finding(out, outcome_tone(comparison), title, "%s", text_member(comparison, "summary"));
}

void present_comparison(page *out, const json_t *comparison)
{
    const json_t *cells = json_object_get(comparison, "cells"), *item;
    size_t i;
    add_summary(out, comparison);
    page_section(out, "Comparison");
    json_array_foreach (json_object_get(comparison, "notes"), i, item)
        if (json_is_string(item))
            page_html(out, "<p>%s</p>\n", json_string_value(item));

    chart *ratios = NULL;
    json_array_foreach (cells, i, item) {
        if (i % CELLS_A_CHART == 0) {
            ratios = ratio_chart(comparison);
            page_chart(out, ratios);
        }
        add_ratios(ratios, item);
    }
    page_table_begin(out, "comparison",
                     (const char *const[]){"Cell", "Verdict", "#Old", "#New", "#Wall time", "#Low",
                                           "#High", "#CPU time", "#Low", "#High", "Reason", NULL});
    json_array_foreach (cells, i, item)
        add_row(out, item);
    page_table_end(out);
    page_html(out, "<p>To repeat it:</p>\n<pre>%s</pre>\n", text_member(comparison, "command"));
}
