/* Assesses a run of a suite, and presents the outcome. */
#include "suite/suite.h"

#include "suite/charts.h"
#include "suite/finding.h"
#include "suite/library.h"
#include "support/paths.h"
#include "support/table.h"
#include "support/terminal.h"

#include <math.h>

const char *suite_verdict_text(suite_verdict verdict)
{
    static const char *const texts[] = {[SUITE_MEASURED] = "Measured",
                                        [SUITE_HOLDS] = "Holds",
                                        [SUITE_UNTOLD] = "Cannot be told",
                                        [SUITE_FAILS] = "Does not hold here"};
    return texts[verdict];
}

static void scale_to_peak(metric *read, const results *run)
{
    double peak = NAN;
    for (unsigned i = 0; i < run->cells->len; i++)
        peak = fmax(peak, metric_estimate(read, run->cells->pdata[i]).value);
    read->factor /= peak;
}

suite_outcome *suite_assess(const results *run, GError **error)
{
    const char *name, *text;
    if (json_unpack(run->suite, "{ss ss}", "name", &name, "text", &text) != 0) {
        fail(error, EXIT_BAD_INPUT, "the stored suite has no name or no text");
        return NULL;
    }
    g_autoptr(definition) suite = definition_parse(text, error);
    if (!suite) {
        g_prefix_error(error, "the stored suite %s: ", name);
        return NULL;
    }
    for (unsigned i = 0; i < suite->metrics->len; i++)
        if (((metric *)suite->metrics->pdata[i])->of_peak)
            scale_to_peak(suite->metrics->pdata[i], run);

    suite_outcome *outcome = g_new(suite_outcome, 1);
    *outcome = (suite_outcome){g_strdup(name), g_strdup(suite->question),
                               g_ptr_array_new_with_free_func((GDestroyNotify)finding_free),
                               chart_array_new()};
    for (unsigned i = 0; i < suite->findings->len; i++)
        g_ptr_array_add(outcome->findings, finding_compute(run, suite->findings->pdata[i]));
    for (unsigned i = 0; i < suite->charts->len; i++) {
        const view *shown = suite->charts->pdata[i];
        g_autofree char *file = g_strchomp(g_strjoin(" ", name, shown->name, NULL));
        charts_add(outcome->charts, run, shown, file);
    }
    return outcome;
}

void suite_outcome_free(suite_outcome *outcome)
{
    g_free(outcome->name);
    g_free(outcome->question);
    g_ptr_array_unref(outcome->findings);
    g_ptr_array_unref(outcome->charts);
    g_free(outcome);
}

static json_t *finding_to_json(const suite_finding *found)
{
    json_t *evidence = json_array();
    for (char **sentence = found->evidence; *sentence; sentence++)
        json_array_append_new(evidence, json_text(*sentence));
    return json_pack("{ss ss so}", "claim", found->claim, "verdict",
                     suite_verdict_text(found->verdict), "evidence", evidence);
}

void suite_conclude(results *run)
{
    g_autoptr(suite_outcome) outcome = run->suite ? suite_assess(run, NULL) : NULL;
    if (!outcome)
        return;
    json_t *findings = json_array();
    for (unsigned i = 0; i < outcome->findings->len; i++)
        json_array_append_new(findings, finding_to_json(outcome->findings->pdata[i]));
    json_object_set_new(run->suite, "findings", findings);
}

void suite_print(const results *run)
{
    if (!run->suite)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(suite_outcome) outcome = suite_assess(run, &error);
    if (!outcome) {
        print_error(error);
        return;
    }
    g_print("\n");
    print_wrapped(0, "%s: %s", outcome->name, outcome->question);
    for (unsigned i = 0; i < outcome->findings->len; i++) {
        const suite_finding *found = outcome->findings->pdata[i];
        g_print("\n");
        print_wrapped(2, "%s: %s", suite_verdict_text(found->verdict), found->claim);
        for (char **sentence = found->evidence; *sentence; sentence++)
            print_wrapped(4, "%s", *sentence);
    }
}

void suite_list(void)
{
    g_autoptr(table) rows = table_new();
    table_column(rows, "", COLUMN_TEXT);
    table_column(rows, "", COLUMN_TEXT);
    g_auto(GStrv) names = library_names();
    for (char **name = names; *name; name++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *path = library_find(*name, &error);
        g_autofree char *text = path ? library_read(path, &error) : NULL;
        g_autoptr(definition) suite = text ? definition_parse(text, &error) : NULL;
        table_cell(rows, "  %s", *name);
        table_cell(rows, "%s", suite ? suite->question : error->message);
    }
    table_print(rows);
    g_autofree char *folder = runtime_path("suites");
    print_wrapped(2, "To change one, copy it from %s and pass the copy to --suite.", folder);
}
