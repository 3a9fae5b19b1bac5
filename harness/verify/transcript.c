#include "verify/transcript.h"

#include "support/terminal.h"
#include "verify/records.h"
#include "verify/sanitizer_report.h"

#include <signal.h>

#define OUTPUT_LINES 6

typedef struct reading {
    locator *places;
    check *done;
    pool_facts *facts;
    char **running; /* the last record of that kind */
    fault *found;
    gboolean is_later_finding, has_ended;
    char *refusal;
} reading;

pool_facts *pool_facts_new(void)
{
    pool_facts *facts = g_new0(pool_facts, 1);
    facts->variants = g_ptr_array_new_with_free_func(g_free);
    facts->scenarios = g_ptr_array_new_with_free_func(g_free);
    facts->reached = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return facts;
}

void pool_facts_free(pool_facts *facts)
{
    g_free(facts->name);
    g_free(facts->symbol);
    g_ptr_array_unref(facts->variants);
    g_ptr_array_unref(facts->scenarios);
    g_hash_table_unref(facts->reached);
    g_free(facts);
}

static guint64 number(const char *field) { return g_ascii_strtoull(field, NULL, 10); }

static void keep_first(char **place, const char *text)
{
    if (!*place)
        *place = g_strdup(text);
}

static void add_once(GPtrArray *texts, const char *text)
{
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_ptr_array_add(texts, g_strdup(text));
}

/* From the fields that a running record and a finding share. */
static fault *fault_in_run(char **fields)
{
    fault *found = fault_new();
    found->scenario = g_strdup(fields[1]);
    found->promise = g_strdup(fields[2]);
    found->waiver = (unsigned)number(fields[3]);
    found->schedule = g_strdup(fields[4]);
    return found;
}

static void read_pool(reading *now, char **fields)
{
    keep_first(&now->facts->name, fields[1]);
    keep_first(&now->facts->symbol, locate_symbol(now->places, number(fields[2])));
}

static void read_variant(reading *now, char **fields) { add_once(now->facts->variants, fields[1]); }

static void read_scenario(reading *now, char **fields)
{
    add_once(now->facts->scenarios, fields[1]);
}

static void read_skipped(reading *now, char **fields)
{
    keep_first(&check_coverage(now->done, fields[1])->skipped, fields[2]);
}

static void read_running(reading *now, char **fields)
{
    g_strfreev(now->running);
    now->running = g_strdupv(fields);
}

static void read_covered(reading *now, char **fields)
{
    coverage *covered = check_coverage(now->done, fields[1]);
    covered->schedules += number(fields[2]);
    covered->bound = MAX(covered->bound, (int)MIN(number(fields[3]), G_MAXINT) - 1);
}

static void read_reached(reading *now, char **fields)
{
    char *where = locate_call(now->places, number(fields[1]));
    if (where)
        g_hash_table_add(now->facts->reached, where);
}

static void read_finding(reading *now, char **fields)
{
    now->is_later_finding = now->found != NULL;
    if (now->found)
        return;
    now->found = fault_in_run(fields);
    now->found->kind = (finding_kind)MIN(number(fields[5]), FINDING_CRASH);
    now->found->message = locate_in_text(now->places, fields[6]);
}

static void read_story_line(reading *now, char **fields)
{
    if (!now->found || now->is_later_finding)
        return;
    g_auto(GStrv) words = g_strsplit(fields[3], " ", PROTOCOL_MAX_FRAMES);
    guint64 addresses[PROTOCOL_MAX_FRAMES];
    size_t count = 0;
    for (; words[count] && *words[count]; count++)
        addresses[count] = number(words[count]);
    g_autofree char *text = locate_in_text(now->places, fields[2]);
    if (g_str_equal(fields[0], RECORD_STEP))
        story_add(now->found->steps, fields[1], text, locate_frames(now->places, addresses, count));
    else
        story_add(now->found->threads, fields[1], text,
                  locate_thread(now->places, addresses, count));
}

static void read_remark(reading *now, char **fields)
{
    g_autofree char *text = locate_in_text(now->places, fields[1]);
    add_once(now->found ? now->found->remarks : now->done->remarks, text);
}

static void read_unchecked(reading *now, char **fields)
{
    g_autofree char *cause = locate_in_text(now->places, fields[1]);
    keep_first(&now->done->unchecked, cause);
}

static void read_refused(reading *now, char **fields) { keep_first(&now->refusal, fields[1]); }

static void read_nothing(reading *now, char **fields) { (void)now, (void)fields; }

static void read_end(reading *now, char **fields)
{
    (void)fields;
    now->has_ended = TRUE;
}

static const struct {
    const char *kind;
    guint fields;
    void (*read)(reading *now, char **fields);
} readers[] = {
    {RECORD_RUNNING, 5, read_running},     {RECORD_COVERED, 4, read_covered},
    {RECORD_POOL, 3, read_pool},           {RECORD_VARIANT, 2, read_variant},
    {RECORD_SCENARIO, 2, read_scenario},   {RECORD_SKIPPED, 3, read_skipped},
    {RECORD_REACHED, 2, read_reached},     {RECORD_FINDING, 7, read_finding},
    {RECORD_THREAD, 4, read_story_line},   {RECORD_STEP, 4, read_story_line},
    {RECORD_REMARK, 2, read_remark},       {RECORD_REFUSED, 2, read_refused},
    {RECORD_UNCHECKED, 2, read_unchecked}, {RECORD_END, 1, read_end},
    {RECORD_ALIVE, 1, read_nothing},
};

static void read_records(reading *now, const GString *report)
{
    const char *limit = report->str + report->len;
    for (const char *at = report->str, *end; (end = memchr(at, '\n', (size_t)(limit - at)));
         at = end + 1) {
        g_autofree char *line = g_utf8_make_valid(at, end - at);
        g_auto(GStrv) fields = g_strsplit(line, "\t", 0);
        guint count = g_strv_length(fields);
        size_t i = 0;
        while (i < G_N_ELEMENTS(readers) && g_strcmp0(fields[0], readers[i].kind) != 0)
            i++;
        if (i < G_N_ELEMENTS(readers) && count >= readers[i].fields)
            readers[i].read(now, fields);
        else
            keep_first(&now->done->unchecked, "the engine's report is garbled");
    }
}

/* The last lines before `end`, or NULL if there are none. A sanitizer's bare addresses are left
 * out, or they would crowd out its reason for giving up. */
static char *last_lines(const char *start, const char *end)
{
    const char *from = MAX(start, end - 2000);
    g_autoptr(GRegex) frame =
        g_regex_new("^#\\d+ 0x\\w+\\n", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *text =
        g_strstrip(g_regex_replace_literal(frame, from, end - from, 0, "", 0, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    guint count = g_strv_length(lines);
    for (char **line = lines; *line; line++) {
        g_autofree char *raw = *line;
        *line = text_printable(raw);
    }
    return count ? g_strjoinv("\n", lines + (count > OUTPUT_LINES ? count - OUTPUT_LINES : 0))
                 : NULL;
}

/* A child that ends without saying so has crashed, unless the machine or the sanitizer ended it. */
static void explain_death(reading *now, const child_result *child, const char *errors)
{
    g_autofree char *ending = child_end_text(child);
    g_autofree char *output = last_lines(errors, errors + strlen(errors));
    gboolean by_itself =
        child->end == CHILD_EXITED || (child->end == CHILD_SIGNALLED && child->code != SIGKILL &&
                                       child->code != SIGTERM && child->code != SIGXCPU);
    if (now->running && by_itself && !sanitizer_gave_up(errors)) {
        now->found = fault_in_run(now->running);
        now->found->kind = FINDING_CRASH;
        now->found->message = g_strdup_printf("the process %s", ending);
        now->found->output = g_steal_pointer(&output);
    } else if (!now->done->unchecked) {
        now->done->unchecked = g_strdup_printf("the engine's process %s%s%s", ending,
                                               output ? ":\n" : "", output ? output : "");
    }
}

gboolean transcript_read(const child_result *child, locator *places, check *done, pool_facts *facts,
                         GError **error)
{
    reading now = {places, done, facts};
    read_records(&now, child->report);
    g_autofree char *errors = g_utf8_make_valid(child->err->str, (gssize)child->err->len);
    const char *report = sanitizer_report_in(errors);
    if (report && now.running) {
        /* While a sanitizer reports, the run stands still, and the watchdog may have spoken. */
        g_clear_pointer(&now.found, fault_free);
        now.found = fault_in_run(now.running);
        now.found->output = last_lines(errors, report);
        sanitizer_report_read(report, places, now.found);
    } else if (!now.found && !now.has_ended) {
        explain_death(&now, child, errors);
    }
    if (!done->found)
        done->found = g_steal_pointer(&now.found);
    g_clear_pointer(&now.found, fault_free);
    g_strfreev(now.running);
    g_autofree char *refusal = now.refusal;
    return !refusal || fail(error, EXIT_BAD_INPUT, "%s", refusal);
}
