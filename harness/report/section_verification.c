#include "report/findings.h"
#include "report/sections.h"
#include "support/arguments.h"

static tone status_tone(const char *status)
{
    if (g_str_equal(status, "pass"))
        return TONE_GOOD;
    return g_str_equal(status, "finding") ? TONE_BAD : TONE_WARNING;
}

static double shard_field(const json_t *verification, const char *key)
{
    return number_member(json_object_get(verification, "shard"), key);
}

/* "2/3" for each shard that no stored file is. */
static GPtrArray *missing_shards(const json_t *verifications)
{
    g_autoptr(names) seen = names_new();
    GPtrArray *missing = g_ptr_array_new_with_free_func(g_free);
    const json_t *stored;
    size_t i;
    json_array_foreach (verifications, i, stored) {
        g_autofree char *part =
            g_strdup_printf("%g/%g", shard_field(stored, "index"), shard_field(stored, "count"));
        names_add(seen, part);
    }
    json_array_foreach (verifications, i, stored) {
        double count = shard_field(stored, "count");
        for (unsigned index = 1; index <= count && index <= MOST_SHARDS; index++) {
            g_autofree char *part = g_strdup_printf("%u/%g", index, count);
            if (names_add(seen, part))
                g_ptr_array_add(missing, g_steal_pointer(&part));
        }
    }
    return missing;
}

static json_t *all_pools(const json_t *verifications)
{
    json_t *pools = json_array();
    for (size_t i = 0; i < json_array_size(verifications); i++)
        json_array_extend(pools, json_object_get(json_array_get(verifications, i), "pools"));
    return pools;
}

/* A pool that several shards checked passes only if it did in each. */
static void add_verdicts(page *out, const json_t *pools, bool whole)
{
    g_autoptr(names) judged = names_new();
    for (tone kind = TONE_BAD; kind >= TONE_GOOD; kind--) {
        g_autoptr(GPtrArray) listed = g_ptr_array_new();
        const json_t *pool;
        size_t i;
        json_array_foreach (pools, i, pool)
            if (status_tone(text_member(pool, "status")) == kind &&
                names_add(judged, text_member(pool, "pool")))
                g_ptr_array_add(listed, (char *)text_member(pool, "pool"));
        g_autofree char *list = join_words(listed);
        if (listed->len > 0 && kind == TONE_WARNING)
            page_finding(out, kind, "Could not be checked in full",
                         "%s. The causes are under Verification.", list);
        if (listed->len > 0 && kind == TONE_GOOD)
            page_finding(out, whole ? TONE_GOOD : TONE_PLAIN, "Verification",
                         "No fault was found in %s%s.", list,
                         whole ? "" : ", by the shards that are here");
    }
}

static void add_faults(page *out, const json_t *pool)
{
    const json_t *fault;
    size_t i;
    json_array_foreach (json_object_get(pool, "findings"), i, fault) {
        g_autofree char *topic = g_strdup_printf("%s has a fault: %s", text_member(pool, "pool"),
                                                 text_member(fault, "kind"));
        page_finding(out, TONE_BAD, topic, "%s (found by %s, in the scenario %s)",
                     text_member(fault, "message"), text_member(fault, "engine"),
                     text_member(fault, "scenario"));
        page_html(out, "<h3>%s</h3>\n<pre>%s</pre>\n", topic, text_member(fault, "text"));
    }
}

static void add_checks(page *out, const json_t *pool)
{
    const json_t *check;
    size_t i;
    json_array_foreach (json_object_get(pool, "checks"), i, check) {
        page_row(out);
        page_text_cell(out, TONE_PLAIN, text_member(pool, "pool"));
        page_text_cell(out, TONE_PLAIN, text_member(check, "options"));
        page_text_cell(out, TONE_PLAIN, text_member(check, "engine"));
        page_text_cell(out, status_tone(text_member(check, "status")),
                       text_member(check, "status"));
        page_number_cell(out, (double)json_array_size(json_object_get(check, "scenarios")),
                         CHART_NUMBER);
        page_number_cell(out, number_member(check, "schedules"), CHART_NUMBER);
        page_number_cell(out, 1e9 * number_member(check, "seconds"), CHART_NANOSECONDS);
    }
}

static void add_causes(page *out, const json_t *pool)
{
    const json_t *check;
    size_t i;
    json_array_foreach (json_object_get(pool, "checks"), i, check)
        if (*text_member(check, "cause"))
            page_html(out, "<h3>%s could not check %s</h3>\n<pre>%s</pre>\n",
                      text_member(check, "engine"), text_member(pool, "pool"),
                      text_member(check, "cause"));
}

static void add_gaps(page *out, const json_t *pool)
{
    const json_t *skipped = json_object_get(pool, "skipped");
    const json_t *unreached = json_object_get(pool, "unreached"), *item;
    size_t i, gaps = json_array_size(skipped) + json_array_size(unreached);
    if (gaps == 0)
        return;
    page_html(out,
              "<details><summary>Not covered in %s: %zu item%s</summary><dl class=\"reasons\">\n",
              text_member(pool, "pool"), gaps, plural((double)gaps));
    json_array_foreach (skipped, i, item)
        page_html(out, "<dt>%s</dt><dd>%s</dd>\n", text_member(item, "name"),
                  text_member(item, "reason"));
    json_array_foreach (unreached, i, item)
        if (json_is_string(item))
            page_html(out, "<dt>%s</dt><dd>never reached</dd>\n", json_string_value(item));
    page_html(out, "</dl></details>\n");
}

static void for_each_pool(page *out, const json_t *pools, void (*add)(page *, const json_t *))
{
    for (size_t i = 0; i < json_array_size(pools); i++)
        add(out, json_array_get(pools, i));
}

void present_verification(page *out, const json_t *verifications)
{
    g_autoptr(json_t) pools = all_pools(verifications);
    g_autoptr(GPtrArray) missing = missing_shards(verifications);
    g_autofree char *list = join_words(missing);
    if (missing->len > 0)
        page_finding(out, TONE_WARNING, "Shards are missing", "The verification lacks: %s.", list);
    add_verdicts(out, pools, missing->len == 0);

    page_title(out, "Verification", NULL);
    page_section(out, "Verification");
    for_each_pool(out, pools, add_faults);
    for_each_pool(out, pools, add_causes);
    page_table_begin(out, "checks",
                     (const char *const[]){"Pool", "Options", "Engine", "Status", "#Scenarios",
                                           "#Schedules", "#Time", NULL});
    for_each_pool(out, pools, add_checks);
    page_table_end(out);
    for_each_pool(out, pools, add_gaps);
    page_html(out, "<p>To repeat it:</p>\n");
    for (size_t i = 0; i < json_array_size(verifications); i++)
        page_html(out, "<pre>%s</pre>\n", text_member(json_array_get(verifications, i), "command"));
}
