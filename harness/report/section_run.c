/* A run's sections in their order, and what is on record about it. */
#include "report/sections.h"
#include "report/survey.h"
#include "suite/suite.h"

static void add_title(page *out, const results *run, const GPtrArray *survey, const names *pools)
{
    const machine *where = run->machines->pdata[0];
    g_autofree char *title =
        g_strdup_printf("%u thread pool%s on %u workload%s", names_count(pools),
                        plural(names_count(pools)), survey->len, plural(survey->len));
    g_autofree char *subtitle = g_strdup_printf(
        "%.10s · %s, %u usable CPU%s · %u sample%s a cell", run->date, where->cpu,
        where->usable_cpus, plural(where->usable_cpus), run->samples, plural(run->samples));
    page_title(out, title, subtitle);
}

static gboolean present_suite(page *out, const results *run, GError **error)
{
    static const tone tones[] = {[SUITE_MEASURED] = TONE_PLAIN,
                                 [SUITE_HOLDS] = TONE_GOOD,
                                 [SUITE_UNTOLD] = TONE_WARNING,
                                 [SUITE_FAILS] = TONE_WARNING};
    g_autoptr(suite_outcome) outcome = suite_assess(run, error);
    if (!outcome)
        return FALSE;
    page_title(out, outcome->question, NULL);
    for (guint i = 0; i < outcome->findings->len; i++) {
        const suite_finding *found = outcome->findings->pdata[i];
        g_autofree char *topic =
            g_strjoin(": ", suite_verdict_text(found->verdict), found->claim, NULL);
        g_autofree char *evidence = g_strjoinv("\n", found->evidence);
        page_finding(out, tones[found->verdict], topic, "%s", evidence);
    }
    page_section(out, outcome->name);
    while (outcome->charts->len > 0)
        page_chart(out, g_ptr_array_steal_index(outcome->charts, 0));
    return TRUE;
}

static void warn_of_gaps(page *out, const results *run)
{
    g_autofree char *missing = results_missing_shards(run);
    if (missing)
        page_finding(out, TONE_WARNING, "Shards are missing",
                     "Of %u shards, the run of %s lacks: %s.", run->shard_count, run->date,
                     missing);
    unsigned left = results_samples_left(run);
    if (left > 0)
        page_finding(
            out, TONE_WARNING, "The run is unfinished",
            "The run of %s lacks %u planned sample%s. 'poolbench run --resume DIR' takes them.",
            run->date, left, plural(left));
    for (guint i = 1; i < run->machines->len; i++) {
        g_auto(GStrv) lines = machine_differences(run->machines->pdata[0], run->machines->pdata[i]);
        g_autofree char *differences = g_strjoinv("; ", lines);
        if (*lines)
            page_finding(out, TONE_WARNING, "Shards ran on unlike machines",
                         "Shards %u and %u differ in %s. Compare cells only within a workload.",
                         g_array_index(run->shards, unsigned, 0),
                         g_array_index(run->shards, unsigned, i), differences);
    }
}

static void add_versions(page *out, const results *run)
{
    g_autoptr(names) listed = names_new();
    for (guint i = 0; i < run->cells->len; i++) {
        const choice *pool = ((const cell *)run->cells->pdata[i])->pool;
        if (pool->version && names_add(listed, pool->name))
            page_html(out, "<dt>%s</dt><dd>%s</dd>\n", pool->name, pool->version);
    }
}

/* How many of the words are that option: "--out DIR" is two, and "--out=DIR" one. */
static guint option_words(char **words, const char *option)
{
    if (g_str_equal(*words, option))
        return words[1] ? 2 : 1;
    return g_str_has_prefix(*words, option) && (*words)[strlen(option)] == '=';
}

/* Without its --out, which a second run would refuse. Merged shards repeat as one run. */
static char *command_to_repeat(const results *run)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(run->command, NULL, &words, NULL))
        return g_strdup(run->command);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (char **at = words; *at;) {
        guint dropped = option_words(at, "--out");
        if (run->shards->len > 1)
            dropped += option_words(at, "--shard");
        if (dropped == 0)
            g_ptr_array_add(kept, *at++);
        at += dropped;
    }
    g_ptr_array_add(kept, NULL);
    return shell_join((const char *const *)kept->pdata);
}

static void present_record(page *out, const results *run)
{
    page_section(out, "Machine");
    for (guint i = 0; i < run->machines->len; i++) {
        page_html(out, "<dl>\n");
        if (run->shard_count > 1)
            page_html(out, "<dt>Shard</dt><dd>%u of %u</dd>\n",
                      g_array_index(run->shards, unsigned, i), run->shard_count);
        g_autoptr(json_t) facts = machine_facts(run->machines->pdata[i]);
        const json_t *fact;
        size_t index;
        json_array_foreach (facts, index, fact)
            page_html(out, "<dt>%s</dt><dd>%s</dd>\n", json_string_value(json_array_get(fact, 0)),
                      json_string_value(json_array_get(fact, 1)));
        if (i == 0)
            add_versions(out, run);
        page_html(out, "</dl>\n");
    }
    g_autofree char *command = command_to_repeat(run);
    page_html(out, "<p>The run began at %s. To repeat it:</p>\n<pre>%s</pre>\n", run->date,
              command);
}

gboolean present_runs(page *out, const GPtrArray *runs, unsigned most, const char *folder,
                      GError **error)
{
    const results *last = runs->pdata[runs->len - 1];
    g_autoptr(GPtrArray) survey = survey_run(last);
    g_autoptr(names) pools = names_new();
    for (guint i = 0; i < last->cells->len; i++) {
        const char *pool = ((const cell *)last->cells->pdata[i])->pool->label;
        names_add(pools, pool);
        page_meet_pool(out, pool);
    }
    for (guint i = 0; i < runs->len; i++)
        warn_of_gaps(out, runs->pdata[i]);
    if (runs->len > 1)
        present_trend(out, runs, most);
    if (last->suite && !present_suite(out, last, error))
        return FALSE;
    add_title(out, last, survey, pools);
    if (!last->suite && survey->len > 0)
        present_workloads(out, survey, most);
    if (!last->suite && survey->len > most)
        page_finding(out, TONE_WARNING, "Not every workload has charts",
                     "The first %u of %u have, and the table has all. 'poolbench report "
                     "--max-workloads N' draws more.",
                     most, survey->len);
    if (!present_timelines(out, survey, most, folder, error))
        return FALSE;
    present_table(out, runs);
    present_failures(out, last);
    present_record(out, last);
    return TRUE;
}
