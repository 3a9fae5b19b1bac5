#include "verify/sanitizer_report.h"

#define HEADLINE                                                                                   \
    "(?:^=+\\n)*(?:^\\w+:DEADLYSIGNAL\\n(?:=+\\n)?)?(?:==\\d+==)?(?:WARNING|ERROR): "              \
    "((?:Thread|Address)Sanitizer): (?!.*(?:out of memory|failed to|memory layout))"               \
    "(.+?)(?: on (?:unknown )?(?:address )?0x| \\(pid|: 0x|$)"

#define MOST_STACKS 4
#define MOST_FRAMES 32

static GMatchInfo *match_headline(const char *text)
{
    g_autoptr(GRegex) pattern = g_regex_new(HEADLINE, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(pattern, text, 0, &match) ? g_steal_pointer(&match) : NULL;
}

const char *sanitizer_report_in(const char *errors)
{
    g_autoptr(GMatchInfo) match = strstr(errors, "Sanitizer: ") ? match_headline(errors) : NULL;
    int start;
    return match && g_match_info_fetch_pos(match, 0, &start, NULL) ? errors + start : NULL;
}

static gboolean has(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

gboolean sanitizer_gave_up(const char *errors)
{
    return has(errors,
               "FATAL: \\w+Sanitizer|Sanitizer.*(CHECK failed|out of memory|failed to|limit)");
}

static finding_kind kind_of(const char *what)
{
    if (has(what, "^data race"))
        return FINDING_DATA_RACE;
    if (has(what, "mutex|lock"))
        return FINDING_MISUSE;
    return has(what, "^([A-Z]+$|stack-overflow)") ? FINDING_CRASH : FINDING_MEMORY;
}

/* "Previous write of size 4 at 0x7b04 by thread T2 (mutexes: write M9):" without what varies. */
static char *tidy_title(const char *title)
{
    g_autoptr(GRegex) noise =
        g_regex_new("^\\s*(==\\d+==)?| at 0x[0-9a-f]+| here:$|:$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) locks = g_regex_new(" \\(mutexes: .*\\)", G_REGEX_RAW, 0, NULL);
    g_autofree char *quiet = g_regex_replace_literal(noise, title, -1, 0, "", 0, NULL);
    return g_regex_replace_literal(locks, quiet, -1, 0, ", holding a mutex", 0, NULL);
}

/* Reads the frames that follow `title`, and returns the line after them. */
static char **read_stack(const char *title, char **line, locator *places, fault *found)
{
    guint64 addresses[MOST_FRAMES];
    size_t count = 0;
    for (; *line && has(*line, "^#\\d+ 0x"); line++)
        if (count < MOST_FRAMES) /* printed as the call's address, which is before the return's */
            addresses[count++] = g_ascii_strtoull(strchr(*line, ' '), NULL, 16) + 1;
    if (found->steps->len < MOST_STACKS && !has(title, "created (by|at)|via sleep")) {
        gboolean is_untitled = has(title, "Sanitizer|Hint|The signal|^$");
        g_autofree char *text = is_untitled ? g_strdup("The fault") : tidy_title(title);
        story_add(found->steps, "", text, locate_frames(places, addresses, count));
    }
    return line;
}

void sanitizer_report_read(const char *report, locator *places, fault *found)
{
    g_autoptr(GMatchInfo) match = match_headline(report);
    g_autofree char *reporter = g_match_info_fetch(match, 1);
    g_autofree char *what = g_match_info_fetch(match, 2);
    found->kind = kind_of(what ? what : "");

    g_auto(GStrv) lines = g_strsplit(report, "\n", 400);
    for (char **line = lines; *line && !g_str_has_prefix(*line, "SUMMARY");)
        line = line[1] && has(line[1], "^#\\d+ 0x") ? read_stack(*line, line + 1, places, found)
                                                    : line + 1;
    const story_line *first = found->steps->len ? found->steps->pdata[0] : NULL;
    const char *where = first ? first->frames[0] : NULL;
    found->message = g_strdup_printf("%s reports %s%s%s%s", reporter,
                                     has(what ? what : "", "^[A-Z]+$") ? "SIG" : "", what,
                                     where ? " at " : "", where ? where : "");
}
