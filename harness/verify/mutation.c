#include "verify/mutation.h"

#define REASON_MARK "mutate:"
#define REASON_REACH 3 /* lines from the comment's end to the mutation */
#define MOST_CALL_BYTES 2000

typedef struct scan {
    const char *text;
    char *code; /* the text, with comments and literals blanked */
    GPtrArray *found;
} scan;

typedef struct call {
    char *name;
    size_t start, open, end; /* of its name, its "(", and just after its ")" */
} call;

static gboolean has(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* The length of the comment or literal at `at`, or 0. */
static size_t blank_length(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end - at) + 2 : strlen(at);
    }
    if (*at != '"' && *at != '\'')
        return 0;
    size_t length = 1;
    while (at[length] && at[length] != *at && at[length] != '\n')
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] == *at);
}

static char *blank_out(const char *text)
{
    char *code = g_strdup(text);
    for (char *at = code; *at;) {
        size_t length = blank_length(at);
        memset(at, ' ', length);
        at += MAX(length, 1);
    }
    return code;
}

static unsigned count_lines(const char *from, const char *to)
{
    unsigned count = 0;
    for (; from < to; from++)
        count += *from == '\n';
    return count;
}

static char *find_reason(const char *text, size_t start)
{
    size_t line_end = start + strcspn(text + start, "\n");
    const char *mark = g_strrstr_len(text, (gssize)line_end, REASON_MARK);
    if (!mark)
        return NULL;
    mark += strlen(REASON_MARK);
    const char *closes = strstr(mark, "*/"), *opens = strstr(mark, "/*");
    const char *end = closes && (!opens || closes < opens) ? closes : mark + strcspn(mark, "\n");
    if (count_lines(end, text + start) > REASON_REACH)
        return NULL;
    g_autofree char *raw = g_strndup(mark, (size_t)(end - mark));
    g_autoptr(GRegex) line_break = g_regex_new("\\s*\\n\\s*\\*?\\s*", G_REGEX_RAW, 0, NULL);
    return g_strstrip(g_regex_replace_literal(line_break, raw, -1, 0, " ", 0, NULL));
}

/* Takes `replacement` and `summary`. */
static void add(scan *now, size_t start, size_t end, char *replacement, char *summary)
{
    mutation *change = g_new(mutation, 1);
    *change = (mutation){start,       end,
                         replacement, 1 + count_lines(now->text, now->text + start),
                         summary,     find_reason(now->text, start)};
    g_ptr_array_add(now->found, change);
}

static gboolean is_word_letter(char letter) { return g_ascii_isalnum(letter) || letter == '_'; }

/* The call whose "(" is at `open`. Its end is 0 if it never closes. */
static call call_at(const char *code, size_t open)
{
    size_t name_end = open, depth = 0, end = 0;
    while (name_end && g_ascii_isspace(code[name_end - 1]))
        name_end--;
    size_t start = name_end;
    while (start && is_word_letter(code[start - 1]))
        start--;
    for (size_t at = open; code[at] && !end && at < open + MOST_CALL_BYTES; at++) {
        depth += code[at] == '(';
        if (code[at] == ')' && --depth == 0)
            end = at + 1;
    }
    return (call){g_strndup(code + start, name_end - start), start, open, end};
}

/* The name of the call that `at` is an argument of, or "". */
static char *enclosing_name(const char *code, size_t at)
{
    for (size_t depth = 0, limit = at - MIN(at, MOST_CALL_BYTES);
         at-- > limit && code[at] != ';';) {
        depth += code[at] == ')';
        if (code[at] == '(' && depth-- == 0)
            return call_at(code, at).name;
    }
    return g_strdup("");
}

/* One step down from seq_cst, among the orders that the operation allows. */
static const char *below_seq_cst(const char *name, gboolean is_last_argument)
{
    if (has(name, "load") || (has(name, "compare_exchange") && is_last_argument))
        return "acquire";
    if (has(name, "store|clear"))
        return "release";
    return has(name, "atomic_") ? "acq_rel" : "relaxed";
}

static void weaken_order(scan *now, size_t start, size_t end)
{
    gboolean is_builtin = now->code[start] == '_';
    const char *prefix = is_builtin ? "__ATOMIC_" : "memory_order_";
    size_t skipped = start + strlen(prefix);
    g_autofree char *order = g_ascii_strdown(now->code + skipped, (gssize)(end - skipped));
    g_autofree char *name = enclosing_name(now->code, start);
    const char *weaker[] = {"relaxed", NULL, NULL};
    if (g_str_equal(order, "seq_cst")) {
        weaker[0] =
            below_seq_cst(name, now->code[end + strspn(now->code + end, " \t\r\n\\")] == ')');
    } else if (g_str_equal(order, "acq_rel")) {
        weaker[0] = "acquire";
        weaker[1] = "release";
    }
    for (const char **next = weaker; *next; next++) {
        g_autofree char *word = is_builtin ? g_ascii_strup(*next, -1) : g_strdup(*next);
        add(now, start, end, g_strconcat(prefix, word, NULL),
            g_strdup_printf("%s%s%s to %s", name, *name ? ": " : "", order, *next));
    }
}

/* atomic_load(x) and its kind, which are seq_cst without saying so. */
static void weaken_implicit(scan *now, const call *site)
{
    g_autofree char *arguments = g_strndup(now->text + site->open, site->end - 1 - site->open);
    const char *order = below_seq_cst(site->name, FALSE);
    add(now, site->start, site->end,
        g_strdup_printf("%s_explicit%s, memory_order_%s%s)", site->name, arguments, order,
                        has(site->name, "compare_exchange") ? ", memory_order_acquire" : ""),
        g_strdup_printf("%s: seq_cst to %s", site->name, order));
}

/* Whether the call is a whole statement, and so no declaration or definition. */
static gboolean is_statement(const char *code, const call *site)
{
    size_t from = site->start - MIN(site->start, 200);
    g_autofree char *before = g_strndup(code + from, site->start - from);
    return code[site->end + strspn(code + site->end, " \t\r\n")] == ';' &&
           has(before, "([;{}):]|\\belse)[\\s\\\\]*\\z");
}

static void delete_call(scan *now, const call *site)
{
    g_autofree char *whole = g_strndup(now->code + site->start, site->end - site->start);
    gboolean is_certain =
        has(whole, "^((__)?atomic_(thread|signal)_fence|__sync_synchronize|sem_post|eventfd_write|"
                   "(pthread_cond|cnd)_(signal|broadcast))\\b|"
                   "^(?!if\\b|while\\b|for\\b|switch\\b|return\\b)\\w+\\s*\\([^(]*"
                   "(FUTEX_WAKE|MEMBARRIER_CMD_(PRIVATE|GLOBAL))");
    gboolean is_likely =
        has(site->name, "(^|_)(wake|wakeup|notify|unpark|signal|broadcast)(_|$)") &&
        !g_str_equal(site->name, "signal") && is_statement(now->code, site);
    if (is_certain || is_likely)
        add(now, site->start, site->end, g_strdup("0"), g_strdup_printf("%s: deleted", site->name));
}

static void consider_call(scan *now, size_t open)
{
    call site = call_at(now->code, open);
    if (site.end && has(site.name, "^atomic_(load|store|exchange|fetch_[a-z]+|flag_test_and_set|"
                                   "flag_clear|compare_exchange_(weak|strong))$"))
        weaken_implicit(now, &site);
    else if (site.end)
        delete_call(now, &site);
    g_free(site.name);
}

static void mutation_free(gpointer data)
{
    mutation *change = data;
    g_free(change->replacement);
    g_free(change->summary);
    g_free(change->reason);
    g_free(change);
}

GPtrArray *mutations_find(const char *text)
{
    g_autofree char *code = blank_out(text);
    scan now = {text, code, g_ptr_array_new_with_free_func(mutation_free)};
    g_autoptr(GRegex) pattern = g_regex_new("\\b(?:memory_order_(?:seq_cst|acq_rel|acquire|release)"
                                            "\\b|__ATOMIC_(?:SEQ_CST|ACQ_REL|ACQUIRE|RELEASE)\\b|"
                                            "\\w++\\s*+\\()",
                                            G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, code, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        if (code[end - 1] == '(')
            consider_call(&now, (size_t)end - 1);
        else
            weaken_order(&now, (size_t)start, (size_t)end);
    }
    return now.found;
}

char *mutation_apply(const mutation *change, const char *text)
{
    GString *changed = g_string_new_len(text, (gssize)change->start);
    g_string_append(changed, change->replacement);
    unsigned kept = count_lines(change->replacement, strchr(change->replacement, '\0'));
    /* Continued lines, in case this is in a macro. */
    for (unsigned lost = count_lines(text + change->start, text + change->end); lost > kept; lost--)
        g_string_append(changed, " \\\n");
    g_string_append(changed, text + change->end);
    return g_string_free(changed, FALSE);
}

char *mutation_probe(const mutation *change, const char *text)
{
    return g_strdup_printf("%.*s(__builtin_trap(), %.*s)%s", (int)change->start, text,
                           (int)(change->end - change->start), text + change->start,
                           text + change->end);
}
