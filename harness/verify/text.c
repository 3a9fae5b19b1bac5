#include "verify/text.h"

#include "support/format.h"
#include "support/terminal.h"

#include <unistd.h>

#define FRAMES_SHOWN 4

static void add_lines(GString *text, const char *indent, char **lines)
{
    for (; *lines; lines++)
        g_string_append_printf(text, "%s%s\n", indent, *lines);
}

/* A paragraph whose later lines hang under the end of `lead`. */
G_GNUC_PRINTF(3, 4)
static void add_paragraph(GString *text, const char *lead, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(raw, -1);
    g_autofree char *indent = g_strnfill(strlen(lead), ' ');
    g_auto(GStrv) parts = g_strsplit(valid, "\n", 0);
    /* In a log, a line that is whole is easier to search. */
    size_t width = isatty(STDOUT_FILENO) ? MAX(terminal_width(STDOUT_FILENO), 60) : 10000;
    for (char **part = parts; *part; part++) {
        g_auto(GStrv) lines = text_wrap(*part, width - strlen(lead));
        g_string_append_printf(text, "%s%s\n", part == parts ? lead : indent, lines[0]);
        add_lines(text, indent, lines + 1);
    }
}

static void add_story(GString *text, const char *title, const GPtrArray *story, gboolean in_order)
{
    if (story->len)
        g_string_append_printf(text, "\n  %s\n", title);
    for (guint i = 0; i < story->len; i++) {
        const story_line *line = story->pdata[i];
        g_autofree char *lead = in_order ? g_strdup_printf("  %3u. ", i + 1) : g_strdup("    ");
        const char *where = line->frames[0];
        add_paragraph(text, lead, "%s%s%s%s%s", line->thread, *line->thread ? " " : "", line->text,
                      where ? " at " : "", where ? where : "");
        guint shown = in_order ? 1 : MIN(g_strv_length(line->frames), FRAMES_SHOWN);
        for (guint frame = 1; frame < shown; frame++)
            g_string_append_printf(text, "        from %s\n", line->frames[frame]);
    }
}

char *fault_text(const pool_result *result, const check *failed)
{
    const fault *found = failed->found;
    gboolean is_exact = !engine_has_sanitizer(failed->engine);
    GString *text = g_string_new("");
    g_autofree char *label = pool_label(result->name, failed->options);
    g_string_append_printf(text, "FINDING in %s: %s, found by %s in scenario %s\n", label,
                           finding_kind_name(found->kind), failed->engine->name, found->scenario);
    add_paragraph(text, "  Broken promise: ", "%s.", found->promise);
    add_paragraph(text, "  What happened:  ", "%s.", found->message);
    add_story(text,
              is_exact ? "The steps that lead to it:" : "The sanitizer's account:", found->steps,
              is_exact);
    add_story(text, "Where each thread is:", found->threads, FALSE);
    if (found->output) {
        g_auto(GStrv) lines = g_strsplit(found->output, "\n", 0);
        g_string_append(text, "\n  The pool's last output:\n");
        add_lines(text, "    ", lines);
    }
    g_string_append_c(text, '\n');
    for (guint i = 0; i < found->remarks->len; i++)
        add_paragraph(text, "  ", "%s", (const char *)found->remarks->pdata[i]);
    if (waiver_name(found->waiver))
        add_paragraph(text, "  ",
                      "If the pool is not meant to keep this promise, waive it with "
                      ".lacks = %s.",
                      waiver_name(found->waiver));
    g_string_append_printf(text, "  %s (add --gdb to stop there in the debugger):\n    %s\n",
                           is_exact ? "Replay it exactly" : "Repeat that run until it fails again",
                           found->replay);
    return g_string_free(text, FALSE);
}

/* Over all of one engine's checks of a pool. */
typedef struct engine_total {
    guint64 schedules;
    double seconds;
    guint option_sets;
    GHashTable *bounds; /* the lowest for each scenario that ran, plus one */
    const char *unchecked;
} engine_total;

static void add_check(engine_total *total, const check *done)
{
    total->schedules += check_schedules(done);
    total->seconds += done->seconds;
    total->option_sets++;
    total->unchecked = done->unchecked ? done->unchecked : total->unchecked;
    for (guint i = 0; i < done->scenarios->len; i++) {
        const coverage *covered = done->scenarios->pdata[i];
        gpointer lowest;
        if (!g_hash_table_lookup_extended(total->bounds, covered->scenario, NULL, &lowest))
            lowest = GINT_TO_POINTER(G_MAXINT);
        if (covered->schedules)
            g_hash_table_insert(total->bounds, covered->scenario,
                                GINT_TO_POINTER(MIN(GPOINTER_TO_INT(lowest), covered->bound + 1)));
    }
}

static void add_bounds(GString *line, GHashTable *bounds)
{
    int count = 0, lowest = G_MAXINT, highest = -1;
    GHashTableIter each;
    g_hash_table_iter_init(&each, bounds);
    for (gpointer value; g_hash_table_iter_next(&each, NULL, &value);) {
        int bound = GPOINTER_TO_INT(value) - 1;
        count += bound >= 0;
        lowest = bound >= 0 ? MIN(lowest, bound) : lowest;
        highest = MAX(highest, bound);
    }
    if (count)
        g_string_append_printf(
            line, "; %d exhaustive, with up to 2 workers, to a pre-emption bound of %d", count,
            lowest);
    if (count && highest > lowest)
        g_string_append_printf(line, " to %d", highest);
}

static void add_engine(GString *text, const pool_result *result, const engine *chosen)
{
    g_autoptr(GHashTable) bounds = g_hash_table_new(g_str_hash, g_str_equal);
    engine_total total = {.bounds = bounds};
    g_autoptr(GPtrArray) remarks = g_ptr_array_new();
    for (guint i = 0; i < result->checks->len; i++) {
        const check *done = result->checks->pdata[i];
        if (done->engine != chosen)
            continue;
        add_check(&total, done);
        for (guint j = 0; j < done->remarks->len; j++)
            if (!g_ptr_array_find_with_equal_func(remarks, done->remarks->pdata[j], g_str_equal,
                                                  NULL))
                g_ptr_array_add(remarks, done->remarks->pdata[j]);
    }
    if (!total.option_sets || (!total.schedules && pool_result_failure(result) && !total.unchecked))
        return;
    g_autofree char *lead = g_strdup_printf("  %-8s", chosen->name);
    guint scenarios = g_hash_table_size(bounds);
    g_autoptr(GString) line = g_string_new("");
    g_string_printf(line, "%s schedule%s of %u scenario%s in %s",
                    format_count((double)total.schedules).text, plural((double)total.schedules),
                    scenarios, plural(scenarios), format_duration(total.seconds * 1e9).text);
    if (total.option_sets > 1)
        g_string_append_printf(line, ", on %u sets of options", total.option_sets);
    add_bounds(line, bounds);
    if (total.schedules || !total.unchecked)
        add_paragraph(text, lead, "%s", line->str);
    if (total.unchecked)
        add_paragraph(text, lead, "could not check: %s", total.unchecked);
    for (guint i = 0; i < remarks->len; i++)
        add_paragraph(text, "          ", "%s", (const char *)remarks->pdata[i]);
}

/* One line for each reason. */
static void add_skipped(GString *text, const pool_result *result)
{
    g_autoptr(GPtrArray) skipped = pool_result_skipped(result);
    while (skipped->len) {
        const char *reason = ((const coverage *)skipped->pdata[0])->skipped;
        g_autoptr(GString) names = g_string_new("");
        for (guint i = 0; i < skipped->len;) {
            const coverage *covered = skipped->pdata[i];
            if (!g_str_equal(covered->skipped, reason)) {
                i++;
                continue;
            }
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", covered->scenario);
            g_ptr_array_remove_index(skipped, i);
        }
        add_paragraph(text, "  skipped ", "%s: %s", names->str, reason);
    }
}

char *pool_result_text(const pool_result *result)
{
    exit_status status = pool_result_status(result);
    const check *failed = pool_result_failure(result);
    GString *text = g_string_new("");
    g_autofree char *label = text_printable(result->label);
    g_string_append_printf(text, "%s: %s\n", label,
                           failed              ? "FAILED; checking stopped at this finding"
                           : status == EXIT_OK ? "pass"
                                               : "could not check");
    for (size_t i = 0; i < ENGINE_COUNT; i++)
        add_engine(text, result, all_engines[i]);
    if (failed) {
        g_autofree char *account = fault_text(result, failed);
        g_string_append_printf(text, "\n%s", account);
    } else {
        add_skipped(text, result);
    }
    for (char **call = result->unreached; *call; call++)
        add_paragraph(text, "  never reached: ", "%s", *call);
    return g_string_free(text, FALSE);
}
