#include "report/sections.h"

#define BARS 20

static chart *score_chart(const json_t *advice)
{
    const char *measure = text_member(advice, "measure");
    chart *scores =
        chart_new(&(chart_spec){CHART_BARS, "advice", "The best candidates on this trace",
                                "Shorter is better. Those dropped early have few replays.",
                                .value = {measure, CHART_NANOSECONDS}});
    const json_t *entry;
    size_t i;
    json_array_foreach (json_object_get(advice, "candidates"), i, entry) {
        double workers = number_member(entry, "workers");
        g_autofree char *size = g_strdup_printf("%g worker%s", workers, plural(workers));
        if (i < BARS && isfinite(number_member(entry, "score_ns")))
            chart_add(scores,
                      &(chart_point){text_member(entry, "pool"), size,
                                     .value = number_member(entry, "score_ns"),
                                     .low = fmax(number_member(entry, "low_ns"), 0),
                                     .high = fmax(number_member(entry, "high_ns"), 0),
                                     .note = i == 0 ? text_member(entry, "outcome") : NULL});
    }
    return scores;
}

void present_advice(page *out, const json_t *advice)
{
    bool has_winner = json_is_object(json_object_get(advice, "winner"));
    page_title(out, "Which pool suits this trace", NULL);
    page_finding(out, has_winner && !*text_member(advice, "flood_fault") ? TONE_GOOD : TONE_BAD,
                 "Advice", "%s", text_member(advice, "summary"));
    page_section(out, "Advice");
    if (*text_member(advice, "code"))
        page_html(out, "<pre>%s</pre>\n", text_member(advice, "code"));
    page_html(out, "<p>The score is the %s. Replayed: %s.</p>\n", text_member(advice, "measure"),
              text_member(advice, "replayed"));
    if (has_winner)
        page_chart(out, score_chart(advice));

    page_table_begin(
        out, "advice",
        (const char *const[]){"Pool", "#Workers", "#Score", "#Replays", "Outcome", NULL});
    const json_t *entry;
    size_t i;
    json_array_foreach (json_object_get(advice, "candidates"), i, entry) {
        page_row(out);
        page_text_cell(out, TONE_PLAIN, text_member(entry, "pool"));
        page_number_cell(out, number_member(entry, "workers"), CHART_NUMBER);
        page_number_cell(out, number_member(entry, "score_ns"), CHART_NANOSECONDS);
        page_number_cell(out, number_member(entry, "replays"), CHART_NUMBER);
        page_text_cell(out, TONE_PLAIN, text_member(entry, "outcome"));
    }
    page_table_end(out);
    page_html(out, "<p>To repeat it:</p>\n<pre>%s</pre>\n", text_member(advice, "command"));
}
