#include "compare/output.h"

#include "report/report.h"
#include "support/escape.h"
#include "support/format.h"
#include "support/table.h"
#include "support/terminal.h"

#include <math.h>

enum { CELL, VERDICT, WALL_RATIO, CPU_RATIO, SAMPLES, TIMES, COLUMNS };

static const struct {
    const char *title;
    unsigned flags;
} columns[COLUMNS] = {
    {"cell", COLUMN_TEXT},
    {"verdict", COLUMN_TEXT},
    {"wall ratio", COLUMN_NUMBER},
    {"CPU ratio", COLUMN_NUMBER},
    {"samples", COLUMN_NUMBER | COLUMN_OPTIONAL},
    {"wall time", COLUMN_NUMBER | COLUMN_OPTIONAL},
};

static char *ratio_text(const contest *each, time_kind kind)
{
    estimate ratio = each->ratio[kind];
    int decimals = ratio.value < 0.01 ? 5 : ratio.value < 10 ? 3 : 1;
    const char *brackets = each->unpaired ? "()" : "[]";
    if (isnan(ratio.value))
        return g_strdup("-");
    if (isinf(ratio.high))
        return g_strdup_printf("%.*f (no interval)", decimals, ratio.value);
    return g_strdup_printf("%.*f %c%.*f, %.*f%c", decimals, ratio.value, brackets[0], decimals,
                           ratio.low, decimals, ratio.high, brackets[1]);
}

static char **row_of(const contest *each)
{
    char **row = g_new0(char *, COLUMNS + 1);
    size_t old = contest_samples(each, OLD);
    size_t new = contest_samples(each, NEW);
    row[CELL] = g_strdup(each->name);
    row[VERDICT] = g_strdup(change_name(each->verdict));
    row[WALL_RATIO] = ratio_text(each, WALL);
    row[CPU_RATIO] = ratio_text(each, CPU);
    row[SAMPLES] = old == new ? g_strdup_printf("%zu", old) : g_strdup_printf("%zu, %zu", old, new);
    row[TIMES] = g_strdup_printf("%s to %s", format_duration(contest_median(each, WALL, OLD)).text,
                                 format_duration(contest_median(each, WALL, NEW)).text);
    return row;
}

/* The paragraphs under the table. */
static GPtrArray *remarks_of(const comparison *whole)
{
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < whole->contests->len; i++) {
        const contest *each = whole->contests->pdata[i];
        if (each->reason)
            g_ptr_array_add(remarks, g_strdup_printf("%s: %s", each->name, each->reason));
    }
    for (guint i = 0; i < whole->notes->len; i++)
        g_ptr_array_add(remarks, g_strdup(whole->notes->pdata[i]));
    return remarks;
}

static char *legend_of(const comparison *whole)
{
    bool paired = false;
    bool unpaired = false;
    for (guint i = 0; i < whole->contests->len; i++) {
        const contest *each = whole->contests->pdata[i];
        paired |= !each->unpaired && isfinite(each->ratio[WALL].high);
        unpaired |= each->unpaired;
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "A ratio is new time / old time, and the threshold is %s.",
                    format_percent(whole->rules.threshold).text);
    if (paired)
        g_string_append_printf(text, " The intervals in [ ] hold together with %s confidence.",
                               format_percent(COMPARE_CONFIDENCE).text);
    if (unpaired && comparison_is_interleaved(whole))
        g_string_append(text, " Those in ( ) are rough, from too few samples: raise --budget, or "
                              "name fewer cells.");
    return g_string_free(text, FALSE);
}

void output_print(const comparison *whole)
{
    print_wrapped(0, "old: %s", whole->sides[OLD].label);
    print_wrapped(0, "new: %s", whole->sides[NEW].label);
    g_print("\n");
    g_autoptr(table) rows = table_new();
    for (int column = 0; column < COLUMNS; column++)
        table_column(rows, columns[column].title, columns[column].flags);
    for (guint i = 0; i < whole->contests->len; i++) {
        g_auto(GStrv) row = row_of(whole->contests->pdata[i]);
        for (int column = 0; column < COLUMNS; column++)
            table_cell(rows, "%s", row[column]);
    }
    table_print(rows);

    g_autoptr(GPtrArray) remarks = remarks_of(whole);
    g_autofree char *legend = legend_of(whole);
    g_autofree char *summary = comparison_summary(whole);
    g_print("\n");
    print_wrapped(0, "%s", legend);
    for (guint i = 0; i < remarks->len; i++)
        print_wrapped(0, "%s", (const char *)remarks->pdata[i]);
    g_print("\n");
    print_wrapped(0, "%s", summary);
}

static void append_escaped(GString *page, const char *before, const char *text, const char *after)
{
    g_autofree char *escaped = escape_markdown(text);
    g_string_append_printf(page, "%s%s%s", before, escaped, after);
}

static void append_markdown_table(GString *page, const comparison *whole)
{
    for (int column = 0; column < COLUMNS; column++)
        append_escaped(page, "| ", columns[column].title, " ");
    g_string_append(page, "|\n");
    for (int column = 0; column < COLUMNS; column++)
        g_string_append(page, columns[column].flags & COLUMN_NUMBER ? "|--:" : "|---");
    g_string_append(page, "|\n");
    for (guint i = 0; i < whole->contests->len; i++) {
        const contest *each = whole->contests->pdata[i];
        g_auto(GStrv) row = row_of(each);
        for (int column = 0; column < COLUMNS; column++) {
            bool bold = column == VERDICT && change_is_finding(each->verdict);
            append_escaped(page, bold ? "| **" : "| ", row[column], bold ? "** " : " ");
        }
        g_string_append(page, "|\n");
    }
}

static char *markdown_of(const comparison *whole)
{
    g_autoptr(GPtrArray) remarks = remarks_of(whole);
    g_autofree char *legend = legend_of(whole);
    g_autofree char *summary = comparison_summary(whole);
    GString *page = g_string_new(NULL);
    append_escaped(page, "### poolbench: ", whole->sides[NEW].label, " against ");
    append_escaped(page, "", whole->sides[OLD].label, "\n\n");
    append_escaped(page, "", summary, "\n\n");
    append_markdown_table(page, whole);
    append_escaped(page, "\n- ", legend, "\n");
    for (guint i = 0; i < remarks->len; i++)
        append_escaped(page, "- ", remarks->pdata[i], "\n");
    return g_string_free(page, FALSE);
}

static json_t *times_to_json(const contest *each, time_kind kind)
{
    estimate ratio = each->ratio[kind];
    if (isnan(ratio.value))
        return NULL;
    return json_pack("{so so so so so}", "old_ns", json_finite(contest_median(each, kind, OLD)),
                     "new_ns", json_finite(contest_median(each, kind, NEW)), "ratio",
                     json_finite(ratio.value), "low", json_finite(ratio.low > 0 ? ratio.low : NAN),
                     "high", json_finite(ratio.high));
}

static json_t *contest_to_json(const contest *each, const judging_rules *rules)
{
    json_t *record = json_object();
    json_object_set_new(record, "name", json_text(each->name));
    json_object_set_new(record, "workload", json_text(each->workload));
    json_object_set_new(record, "workload_options", json_text(each->workload_options));
    json_object_set_new(record, "workers", json_integer(each->workers));
    json_object_set_new(record, "verdict", json_text(change_name(each->verdict)));
    json_object_set_new(record, "reason", json_text(each->reason ? each->reason : ""));
    for (side which = 0; which < SIDES; which++) {
        json_object_set_new(record, which == OLD ? "old_status" : "new_status",
                            json_text(cell_status_name(each->status[which])));
        json_object_set_new(record, which == OLD ? "old_samples" : "new_samples",
                            json_integer((json_int_t)contest_samples(each, which)));
    }
    json_object_set_new(record, "rough", json_boolean(each->unpaired));
    /* Jansson sets no key for a NULL value. */
    json_object_set_new(record, "wall", times_to_json(each, WALL));
    json_object_set_new(record, "cpu", times_to_json(each, CPU));
    json_object_set_new(record, "smallest_visible_slowdown",
                        json_finite(contest_visible_slowdown(each, rules)));
    return record;
}

static const char *outcome_name(exit_status status)
{
    return status == EXIT_OK ? "pass" : status == EXIT_FINDING ? "regression" : "unchecked";
}

static json_t *comparison_to_json(const comparison *whole)
{
    json_t *notes = json_array();
    for (guint i = 0; i < whole->notes->len; i++)
        json_array_append_new(notes, json_text(whole->notes->pdata[i]));
    json_t *cells = json_array();
    for (guint i = 0; i < whole->contests->len; i++)
        json_array_append_new(cells, contest_to_json(whole->contests->pdata[i], &whole->rules));
    g_autofree char *summary = comparison_summary(whole);
    g_autoptr(machine) here = machine_here();

    json_t *record = json_pack("{ss si}", "format", "poolbench-compare", "format_version", 1);
    json_object_set_new(record, "command", json_text(command_line()));
    json_object_set_new(record, "old", json_text(whole->sides[OLD].label));
    json_object_set_new(record, "new", json_text(whole->sides[NEW].label));
    json_object_set_new(record, "outcome", json_text(outcome_name(comparison_status(whole))));
    json_object_set_new(record, "summary", json_text(summary));
    json_object_set_new(record, "method",
                        json_text(comparison_is_interleaved(whole) ? "interleaved" : "stored"));
    json_object_set_new(record, "threshold", json_finite(whole->rules.threshold));
    json_object_set_new(record, "confidence", json_finite(COMPARE_CONFIDENCE));
    json_object_set_new(record, "seconds", json_finite(whole->seconds));
    json_object_set_new(record, "notes", notes);
    json_object_set_new(record, "cells", cells);
    json_object_set_new(record, "machine", machine_to_json(here));
    return record;
}

gboolean output_save(const comparison *whole, const char *folder, GError **error)
{
    g_autoptr(json_t) record = comparison_to_json(whole);
    g_autofree char *markdown = markdown_of(whole);
    return write_json(folder, "compare.json", record, error) &&
           write_file(folder, "compare.md", markdown, -1, error) && report_folder(folder, error);
}
