#include "verify/output.h"

#include "support/escape.h"
#include "verify/text.h"

static json_t *texts_to_json(char *const *texts, guint count)
{
    json_t *list = json_array();
    for (guint i = 0; i < count; i++)
        json_array_append_new(list, json_text(texts[i]));
    return list;
}

static json_t *remarks_to_json(const GPtrArray *remarks)
{
    return texts_to_json((char *const *)remarks->pdata, remarks->len);
}

static json_t *story_to_json(const GPtrArray *story)
{
    json_t *list = json_array();
    for (guint i = 0; i < story->len; i++) {
        const story_line *line = story->pdata[i];
        json_array_append_new(list,
                              json_pack("{so so so}", "thread", json_text(line->thread), "text",
                                        json_text(line->text), "frames",
                                        texts_to_json(line->frames, g_strv_length(line->frames))));
    }
    return list;
}

static json_t *fault_to_json(const pool_result *result, const check *failed)
{
    const fault *found = failed->found;
    g_autofree char *text = fault_text(result, failed);
    return json_pack("{ss ss so so so so ss? so so so so so so so}", "kind",
                     finding_kind_name(found->kind), "engine", failed->engine->name, "options",
                     json_text(failed->options), "scenario", json_text(found->scenario), "promise",
                     json_text(found->promise), "message", json_text(found->message), "waiver",
                     waiver_name(found->waiver), "steps", story_to_json(found->steps), "threads",
                     story_to_json(found->threads), "remarks", remarks_to_json(found->remarks),
                     "output", json_text(found->output), "token", json_text(found->token), "replay",
                     json_text(found->replay), "text", json_text(text));
}

static json_t *coverage_to_json(const GPtrArray *scenarios, gboolean skipped)
{
    json_t *list = json_array();
    for (guint i = 0; i < scenarios->len; i++) {
        const coverage *covered = scenarios->pdata[i];
        json_t *row = json_pack("{so}", "name", json_text(covered->scenario));
        if (covered->skipped) {
            json_object_set_new(row, "reason", json_text(covered->skipped));
        } else {
            json_object_set_new(row, "schedules", json_integer((json_int_t)covered->schedules));
            json_object_set_new(row, "bound",
                                covered->bound < 0 ? json_null() : json_integer(covered->bound));
        }
        if ((covered->skipped != NULL) == skipped)
            json_array_append(list, row);
        json_decref(row);
    }
    return list;
}

static json_t *check_to_json(const check *done)
{
    return json_pack("{ss so ss so sf sI so so so}", "engine", done->engine->name, "options",
                     json_text(done->options), "status", status_word(check_status(done)), "cause",
                     json_text(done->unchecked), "seconds", done->seconds, "schedules",
                     (json_int_t)check_schedules(done), "scenarios",
                     coverage_to_json(done->scenarios, FALSE), "skipped",
                     coverage_to_json(done->scenarios, TRUE), "remarks",
                     remarks_to_json(done->remarks));
}

static json_t *pool_to_json(const pool_result *result)
{
    json_t *checks = json_array(), *findings = json_array();
    for (guint i = 0; i < result->checks->len; i++) {
        const check *done = result->checks->pdata[i];
        json_array_append_new(checks, check_to_json(done));
        if (done->found)
            json_array_append_new(findings, fault_to_json(result, done));
    }
    g_autoptr(GPtrArray) skipped = pool_result_skipped(result);
    return json_pack("{so ss so so so so}", "pool", json_text(result->label), "status",
                     status_word(pool_result_status(result)), "findings", findings, "checks",
                     checks, "skipped", coverage_to_json(skipped, TRUE), "unreached",
                     texts_to_json(result->unreached, g_strv_length(result->unreached)));
}

json_t *check_plan_to_json(const check_plan *plan)
{
    const check_settings *settings = &plan->settings;
    return json_pack("{si so so sI so s{si si}}", "format", VERIFY_FORMAT, "command",
                     json_text(command_line()), "compiler", json_text(plan->source->cc->version),
                     "seed", (json_int_t)settings->seed, "budget_seconds",
                     settings->seconds > 0 ? json_real(settings->seconds) : json_null(), "shard",
                     "index", (int)plan->part.index, "count", (int)plan->part.count);
}

/* ---- JUnit: a suite for each pool, and a case for each scenario of each check. ---- */

typedef enum case_outcome {
    CASE_PASSED,
    CASE_FAILED,
    CASE_ERROR,
    CASE_SKIPPED,
    OUTCOMES
} case_outcome;

typedef struct junit_suite {
    GString *cases;
    unsigned counts[OUTCOMES];
} junit_suite;

static void add_case(junit_suite *suite, const char *group, const char *name, case_outcome outcome,
                     const char *message, const char *body)
{
    static const char *const elements[] = {"system-out", "failure", "error", "skipped"};
    g_autofree char *safe_group = escape_markup(group), *safe_name = escape_markup(name);
    g_autofree char *safe_message = escape_markup(message), *safe_body = escape_markup(body);
    g_string_append_printf(suite->cases, "    <testcase classname=\"%s\" name=\"%s\"><%s",
                           safe_group, safe_name, elements[outcome]);
    if (outcome != CASE_PASSED)
        g_string_append_printf(suite->cases, " message=\"%s\"", safe_message);
    g_string_append_printf(suite->cases, ">%s</%s></testcase>\n", safe_body, elements[outcome]);
    suite->counts[outcome]++;
}

static void add_check_cases(junit_suite *suite, const pool_result *result, const check *done)
{
    g_autofree char *label = pool_label(result->name, done->options);
    g_autofree char *group = g_strconcat(label, ".", done->engine->name, NULL);
    for (guint i = 0; i < done->scenarios->len; i++) {
        const coverage *covered = done->scenarios->pdata[i];
        g_autofree char *count =
            g_strdup_printf("%" G_GUINT64_FORMAT " schedules", covered->schedules);
        if (covered->skipped)
            add_case(suite, group, covered->scenario, CASE_SKIPPED, covered->skipped, "");
        else if (covered->schedules &&
                 !(done->found && g_str_equal(done->found->scenario, covered->scenario)))
            add_case(suite, group, covered->scenario, CASE_PASSED, "", count);
    }
    if (done->found) {
        g_autofree char *text = fault_text(result, done);
        add_case(suite, group, done->found->scenario, CASE_FAILED, done->found->message, text);
    } else if (done->unchecked) {
        add_case(suite, group, "engine", CASE_ERROR, "could not check", done->unchecked);
    }
}

static void add_suite(GString *xml, const pool_result *result)
{
    g_autoptr(GString) cases = g_string_new("");
    junit_suite suite = {cases};
    double seconds = 0;
    for (guint i = 0; i < result->checks->len; i++) {
        add_check_cases(&suite, result, result->checks->pdata[i]);
        seconds += ((const check *)result->checks->pdata[i])->seconds;
    }
    const unsigned *counts = suite.counts;
    if (pool_result_status(result) == EXIT_UNCHECKED && !counts[CASE_ERROR])
        add_case(&suite, result->label, "engine", CASE_ERROR, "could not check", "nothing ran");
    g_autofree char *name = escape_markup(result->label);
    g_autofree char *text = pool_result_text(result), *safe_text = escape_markup(text);
    g_string_append_printf(
        xml,
        "  <testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\" "
        "time=\"%.3f\">\n%s    <system-out>%s</system-out>\n  </testsuite>\n",
        name, counts[CASE_PASSED] + counts[CASE_FAILED] + counts[CASE_ERROR] + counts[CASE_SKIPPED],
        counts[CASE_FAILED], counts[CASE_ERROR], counts[CASE_SKIPPED], seconds, cases->str,
        safe_text);
}

gboolean write_results(const char *folder, const check_plan *plan, const GPtrArray *results,
                       exit_status status, GError **error)
{
    g_autoptr(json_t) document = check_plan_to_json(plan);
    json_t *pools = json_array();
    json_object_set_new(document, "status", json_string(status_word(status)));
    json_object_set_new(document, "pools", pools);
    g_autoptr(GString) xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                          "<testsuites name=\"poolbench verify\">\n");
    for (guint i = 0; i < results->len; i++) {
        json_array_append_new(pools, pool_to_json(results->pdata[i]));
        add_suite(xml, results->pdata[i]);
    }
    g_string_append(xml, "</testsuites>\n");
    return write_json(folder, "verify.json", document, error) &&
           write_file(folder, "junit.xml", xml->str, -1, error);
}
