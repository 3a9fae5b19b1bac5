#include "advise/header.h"

#include "advise/values.h"
#include "support/arguments.h"
#include "support/terminal.h"

#include <csv.h>

enum { MOST_LINES_ABOVE = 200, LONGEST_HEADER = 1 << 16, LONGEST_QUOTE = 60 };

static const char *const role_names[ROLE_COUNT + 1] = {"arrival", "cpu",    "blocked",
                                                       "id",      "parent", "priority"};

/* What --column says of one role. */
typedef struct mapping {
    char *title;
    int64_t unit_ns;
} mapping;

typedef struct mappings {
    mapping of[ROLE_COUNT];
} mappings;

static void mappings_clear(mappings *all)
{
    for (role r = 0; r < ROLE_COUNT; r++)
        g_free(all->of[r].title);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mappings, mappings_clear)

static char *quotable(const char *text, size_t width)
{
    g_autofree char *start = g_strndup(text, 4 * width + 4), *printable = text_printable(start);
    size_t kept = text_prefix(printable, width);
    return g_strdup_printf("%.*s%s", (int)kept, printable, printable[kept] ? "..." : "");
}

gboolean fail_at_cell(GError **error, size_t line, const header_column *column, const char *value,
                      const char *cause)
{
    g_autofree char *title = quotable(column->title, LONGEST_QUOTE);
    g_autofree char *shown = value ? quotable(value, LONGEST_QUOTE) : NULL;
    g_autofree char *subject = value ? g_strdup_printf("'%s' ", shown) : g_strdup("");
    return fail(error, EXIT_BAD_INPUT, "line %zu, column %zu (%s): %s%s", line, column->index + 1,
                title, subject, cause);
}

/* "Arrival (ms)", "arrival_ms" and "arrivalMs" have the same words. */
static char **words_of(const char *title)
{
    g_autoptr(GString) spaced = g_string_new(NULL);
    for (const char *at = title; *at; at++) {
        bool no_break_space = g_str_has_prefix(at, "\xc2\xa0");
        at += no_break_space;
        bool in_word = !no_break_space && (g_ascii_isalnum(*at) || (guchar)*at >= 0x80);
        bool after_word = spaced->len > 0 && spaced->str[spaced->len - 1] != ' ';
        bool hump = after_word && g_ascii_isupper(*at) && g_ascii_islower(at[-1]);
        if (after_word && (!in_word || hump))
            g_string_append_c(spaced, ' ');
        if (in_word)
            g_string_append_c(spaced, g_ascii_tolower(*at));
    }
    return g_strsplit(g_strchomp(spaced->str), " ", -1);
}

int64_t header_unit_ns(const char *title)
{
    g_auto(GStrv) words = words_of(title);
    return *words ? unit_ns(words[g_strv_length(words) - 1]) : 0;
}

static bool is_filler(const char *word, role r)
{
    static const char *const of_times[] = {"task", "time", "timestamp", "ts",    "at", "in",
                                           "utc",  "unix", "duration",  "epoch", NULL};
    return g_str_equal(word, "task") || (r == ROLE_PARENT && g_str_equal(word, "id")) ||
           (r <= ROLE_BLOCKED && g_strv_contains(of_times, word));
}

typedef enum likeness { UNLIKE, MENTIONS, SAME } likeness;

static likeness compare_with_role(const char *title, role r)
{
    g_auto(GStrv) words = words_of(title);
    bool named = false, foreign = false;
    for (char **word = words; *word; word++) {
        if (g_str_equal(*word, role_names[r]))
            named = true;
        else if (!is_filler(*word, r) && !(r <= ROLE_BLOCKED && !word[1] && unit_ns(*word)))
            foreign = true;
    }
    return !named ? UNLIKE : foreign ? MENTIONS : SAME;
}

static bool same_words(const char *a, const char *b)
{
    g_auto(GStrv) left = words_of(a);
    g_auto(GStrv) right = words_of(b);
    return g_ascii_strcasecmp(a, b) == 0 ||
           (*left && g_strv_equal((const char *const *)left, (const char *const *)right));
}

static bool has_role(const char *title, role r, const mappings *given)
{
    if (given->of[r].title)
        return same_words(title, given->of[r].title);
    for (role other = 0; other < ROLE_COUNT; other++)
        if (given->of[other].title && same_words(title, given->of[other].title))
            return false;
    return compare_with_role(title, r) == SAME;
}

static gboolean parse_mapping(mappings *given, const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    if (g_strv_length(parts) != 2 || !*g_strstrip(parts[1]))
        return fail(error, EXIT_BAD_INPUT, "--column: '%s' is not of the form cpu=duration_ms",
                    text);
    role r = 0;
    while (r < ROLE_COUNT && g_ascii_strcasecmp(g_strstrip(parts[0]), role_names[r]) != 0)
        r++;
    if (r == ROLE_COUNT)
        return fail_unknown(error, "--column", parts[0], role_names);
    if (given->of[r].title)
        return fail(error, EXIT_BAD_INPUT, "--column names %s twice", role_names[r]);
    char *colon = strrchr(parts[1], ':');
    if (colon && (given->of[r].unit_ns = unit_ns(colon + 1)))
        *colon = '\0';
    given->of[r].title = g_strdup(parts[1]);
    return TRUE;
}

static gboolean parse_mappings(mappings *given, char **texts, GError **error)
{
    for (; texts && *texts; texts++) {
        /* A comma starts another mapping only before "role=": titles may hold commas. */
        g_auto(GStrv) items = g_regex_split_simple(",(?= *\\w+=)", *texts, G_REGEX_RAW, 0);
        for (char **item = items; *item; item++)
            if (!parse_mapping(given, *item, error))
                return FALSE;
    }
    return TRUE;
}

static void add_title(void *field, size_t length, void *titles)
{
    g_ptr_array_add(titles, g_strstrip(g_strndup(length ? field : "", length)));
}

static GPtrArray *split_line(const char *line, size_t length, char separator)
{
    GPtrArray *titles = g_ptr_array_new_with_free_func(g_free);
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_parse(&parser, line, length, add_title, NULL, titles);
    csv_fini(&parser, add_title, NULL, titles);
    csv_free(&parser);
    return titles;
}

/* A line that may be the header. */
typedef struct proposal {
    GPtrArray *titles;
    csv_header header;
    unsigned roles; /* a bit for each that it has */
} proposal;

static void proposal_clear(proposal *line) { g_clear_pointer(&line->titles, g_ptr_array_unref); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(proposal, proposal_clear)

static bool is_complete(const proposal *line)
{
    return (line->roles & 1U << ROLE_ARRIVAL) && (line->roles & 1U << ROLE_CPU);
}

/* Among lines that are not the header, the best is the one to quote in the error. */
static int merit(const proposal *line)
{
    return !line->titles ? -1
                         : 100 * is_complete(line) + 2 * __builtin_popcount(line->roles) +
                               (line->titles->len > 1);
}

static void propose(proposal *best, const char *line, size_t length, csv_header place,
                    const mappings *given)
{
    g_auto(proposal) next = {split_line(line, length, place.separator), place};
    for (role r = 0; r < ROLE_COUNT; r++)
        for (size_t i = 0; i < next.titles->len; i++)
            next.roles |= (unsigned)has_role(next.titles->pdata[i], r, given) << r;
    if (next.titles->len > 0 && merit(&next) > merit(best)) {
        proposal worse = *best;
        *best = next;
        next = worse;
    }
}

static void search(proposal *best, const char *text, size_t length, const mappings *given)
{
    for (size_t line = 1, at = 0; at < length && line <= MOST_LINES_ABOVE; line++) {
        size_t end = at;
        while (end < length && text[end] != '\n' && text[end] != '\r')
            end++;
        for (const char *separator = ",;\t|"; *separator && end - at < LONGEST_HEADER; separator++)
            propose(best, text + at, end - at, (csv_header){*separator, line, .end = end}, given);
        if (is_complete(best))
            return;
        at = end + 1 + (end + 1 < length && text[end] == '\r' && text[end + 1] == '\n');
    }
}

static gboolean fail_missing(const proposal *line, role r, const mapping *given, GError **error)
{
    g_ptr_array_add(line->titles, NULL);
    g_autofree char *all = g_strjoinv(", ", (char **)line->titles->pdata);
    g_autofree char *shown = quotable(all, 4 * LONGEST_QUOTE);
    if (given->title)
        return fail(error, EXIT_BAD_INPUT,
                    "line %zu: there is no column '%s', which --column names; the columns are: %s",
                    line->header.line, given->title, shown);
    return fail(error, EXIT_BAD_INPUT,
                "line %zu: there is no column '%s'; the columns are: %s. Name one with --column "
                "%s=NAME",
                line->header.line, role_names[r], shown, role_names[r]);
}

static gboolean fail_unclear(const proposal *line, size_t index, role r, const char *cause,
                             GError **error)
{
    g_autofree char *text = g_strdup_printf("%s '%s'; rename it, or choose with --column %s=NAME",
                                            cause, role_names[r], role_names[r]);
    header_column column = {line->titles->pdata[index], index};
    return fail_at_cell(error, line->header.line, &column, NULL, text);
}

static gboolean assign(csv_header *found, const proposal *line, role r, const mappings *given,
                       GError **error)
{
    header_column *column = &found->columns[r];
    for (size_t i = 0; i < line->titles->len; i++) {
        const char *title = line->titles->pdata[i];
        if (!has_role(title, r, given))
            continue;
        if (column->title)
            return fail_unclear(line, i, r, "is a second column for", error);
        int64_t unit = given->of[r].unit_ns;
        *column = (header_column){g_strdup(title), i, unit ? unit : header_unit_ns(title)};
    }
    bool needed =
        r <= ROLE_CPU || given->of[r].title || (r == ROLE_ID && (line->roles & 1U << ROLE_PARENT));
    if (column->title)
        return TRUE;
    if (needed)
        return fail_missing(line, r, &given->of[r], error);
    /* Passing over "blocked_total_ms" would change the advice without a word. */
    for (size_t i = 0; r == ROLE_BLOCKED && i < line->titles->len; i++)
        if (compare_with_role(line->titles->pdata[i], r) == MENTIONS)
            g_printerr("poolbench: column %zu is not read as the blocked time; if it is that, "
                       "give --column blocked=NAME\n",
                       i + 1);
    return TRUE;
}

gboolean header_find(csv_header *found, const char *text, size_t length, char **mapping_texts,
                     GError **error)
{
    g_auto(mappings) given = {0};
    if (!parse_mappings(&given, mapping_texts, error))
        return FALSE;
    g_auto(proposal) best = {0};
    search(&best, text, length, &given);
    if (!best.titles)
        return fail(error, EXIT_BAD_INPUT,
                    "the file is empty or has no header; a trace starts with a line such as "
                    "arrival_ms,cpu_us");
    *found = best.header;
    found->width = best.titles->len;
    for (role r = 0; r < ROLE_COUNT; r++)
        if (!assign(found, &best, r, &given, error))
            return FALSE;
    return TRUE;
}

void header_clear(csv_header *found)
{
    for (role r = 0; r < ROLE_COUNT; r++)
        g_free(found->columns[r].title);
}
