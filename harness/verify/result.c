#include "verify/result.h"

static void story_line_free(gpointer data)
{
    story_line *line = data;
    g_free(line->thread);
    g_free(line->text);
    g_strfreev(line->frames);
    g_free(line);
}

void story_add(GPtrArray *story, const char *thread, const char *text, char **frames)
{
    story_line *line = g_new(story_line, 1);
    *line = (story_line){g_strdup(thread), g_strdup(text), frames};
    g_ptr_array_add(story, line);
}

fault *fault_new(void)
{
    fault *found = g_new0(fault, 1);
    found->threads = g_ptr_array_new_with_free_func(story_line_free);
    found->steps = g_ptr_array_new_with_free_func(story_line_free);
    found->remarks = g_ptr_array_new_with_free_func(g_free);
    return found;
}

void fault_free(fault *found)
{
    g_free(found->scenario);
    g_free(found->promise);
    g_free(found->schedule);
    g_free(found->message);
    g_ptr_array_unref(found->threads);
    g_ptr_array_unref(found->steps);
    g_ptr_array_unref(found->remarks);
    g_free(found->output);
    g_free(found->token);
    g_free(found->replay);
    g_free(found);
}

const char *finding_kind_name(finding_kind kind)
{
#define FINDING_KIND_NAME(kind, name) name,
    static const char *const names[] = {FINDING_KINDS(FINDING_KIND_NAME)};
    return names[kind < G_N_ELEMENTS(names) ? kind : FINDING_CRASH];
}

const char *waiver_name(unsigned waiver)
{
#define WAIVER_CASE(flag, bit, promise)                                                            \
    case flag:                                                                                     \
        return #flag;
    switch (waiver) {
        PB_WAIVERS(WAIVER_CASE)
    default:
        return NULL;
    }
}

static void coverage_free(gpointer data)
{
    coverage *covered = data;
    g_free(covered->scenario);
    g_free(covered->skipped);
    g_free(covered);
}

check *check_new(const engine *chosen, const char *options)
{
    check *done = g_new0(check, 1);
    done->engine = chosen;
    done->options = g_strdup(options);
    done->scenarios = g_ptr_array_new_with_free_func(coverage_free);
    done->remarks = g_ptr_array_new_with_free_func(g_free);
    return done;
}

void check_free(check *done)
{
    g_free(done->options);
    g_ptr_array_unref(done->scenarios);
    g_ptr_array_unref(done->remarks);
    g_free(done->unchecked);
    g_clear_pointer(&done->found, fault_free);
    g_free(done);
}

static coverage *find_coverage(const GPtrArray *scenarios, const char *name)
{
    for (guint i = 0; i < scenarios->len; i++)
        if (g_str_equal(((coverage *)scenarios->pdata[i])->scenario, name))
            return scenarios->pdata[i];
    return NULL;
}

coverage *check_coverage(check *done, const char *scenario_name)
{
    coverage *covered = find_coverage(done->scenarios, scenario_name);
    if (!covered) {
        covered = g_new(coverage, 1);
        *covered = (coverage){g_strdup(scenario_name), 0, -1};
        g_ptr_array_add(done->scenarios, covered);
    }
    return covered;
}

guint64 check_schedules(const check *done)
{
    guint64 total = 0;
    for (guint i = 0; i < done->scenarios->len; i++)
        total += ((const coverage *)done->scenarios->pdata[i])->schedules;
    return total;
}

exit_status check_status(const check *done)
{
    return done->found ? EXIT_FINDING : done->unchecked ? EXIT_UNCHECKED : EXIT_OK;
}

void pool_result_free(pool_result *result)
{
    g_free(result->name);
    g_free(result->label);
    g_ptr_array_unref(result->checks);
    g_strfreev(result->unreached);
    g_free(result);
}

const check *pool_result_failure(const pool_result *result)
{
    for (guint i = 0; i < result->checks->len; i++)
        if (((const check *)result->checks->pdata[i])->found)
            return result->checks->pdata[i];
    return NULL;
}

exit_status pool_result_status(const pool_result *result)
{
    exit_status status = EXIT_OK;
    guint64 schedules = 0;
    for (guint i = 0; i < result->checks->len; i++) {
        status = worse_status(status, check_status(result->checks->pdata[i]));
        schedules += check_schedules(result->checks->pdata[i]);
    }
    return worse_status(status, schedules ? EXIT_OK : EXIT_UNCHECKED);
}

static gboolean was_run(const pool_result *result, const char *name)
{
    for (guint i = 0; i < result->checks->len; i++) {
        const coverage *covered =
            find_coverage(((const check *)result->checks->pdata[i])->scenarios, name);
        if (covered && !covered->skipped)
            return TRUE;
    }
    return FALSE;
}

GPtrArray *pool_result_skipped(const pool_result *result)
{
    GPtrArray *skipped = g_ptr_array_new();
    for (guint i = 0; i < result->checks->len; i++) {
        const GPtrArray *scenarios = ((const check *)result->checks->pdata[i])->scenarios;
        for (guint j = 0; j < scenarios->len; j++) {
            coverage *covered = scenarios->pdata[j];
            if (!was_run(result, covered->scenario) && !find_coverage(skipped, covered->scenario))
                g_ptr_array_add(skipped, covered);
        }
    }
    return skipped;
}

exit_status worse_status(exit_status a, exit_status b)
{
    return a == EXIT_FINDING || b == EXIT_OK ? a : b;
}

const char *status_word(exit_status status)
{
    return status == EXIT_OK ? "pass" : status == EXIT_FINDING ? "finding" : "unchecked";
}

char *pool_label(const char *name, const char *options)
{
    return g_strconcat(name, *options ? ":" : "", options, NULL);
}
