#include "support/arguments.h"

#include <poolbench/options.h>

#include <math.h>

#define MOST_SECONDS 1e7

/* A context shows its options only through its help. */
static gboolean fail_unknown_option(GError **error, GOptionContext *context, const char *argument)
{
    g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
    g_autoptr(GRegex) option = g_regex_new("^  (?:-., )?(--[a-z-]+)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (g_regex_match(option, help, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(names, g_match_info_fetch(match, 1));
    g_ptr_array_add(names, NULL);
    g_autofree char *name = g_strndup(argument, strcspn(argument, "="));
    return fail_unknown(error, "option", name, (const char *const *)names->pdata);
}

gboolean arguments_parse(GOptionContext *context, const GOptionEntry *const *entries,
                         int most_operands, int *argc, char ***argv, GError **error)
{
    for (const GOptionEntry *const *group = entries; *group; group++)
        g_option_context_add_main_entries(context, *group, NULL);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    if (!g_option_context_parse(context, argc, argv, error))
        return FALSE;
    char **words = *argv;
    for (int i = 1; i < *argc; i++) {
        if (g_str_equal(words[i], "--")) {
            memmove(&words[i], &words[i + 1], (size_t)(--*argc - i) * sizeof *words);
            break;
        }
        if (words[i][0] == '-' && words[i][1])
            return fail_unknown_option(error, context, words[i]);
    }
    words[*argc] = NULL;
    if (*argc - 1 > most_operands)
        return fail(error, EXIT_BAD_INPUT, "unexpected argument '%s'; see '%s --help'",
                    words[most_operands + 1], g_get_prgname());
    return TRUE;
}

char **list_split(const char *what, const char *text, GError **error)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    gboolean complete = items[0] != NULL;
    for (char **item = items; *item; item++)
        complete &= *g_strstrip(*item) != '\0';
    if (complete)
        return g_steal_pointer(&items);
    fail(error, EXIT_BAD_INPUT, "%s: the list '%s' has an empty item", what, text);
    return NULL;
}

gboolean parse_count(const char *what, const char *text, unsigned min, unsigned max,
                     unsigned *count, GError **error)
{
    guint64 value;
    if (!g_ascii_string_to_unsigned(text, 10, min, max, &value, NULL))
        return fail(error, EXIT_BAD_INPUT, "%s: '%s' is not a whole number from %u to %u", what,
                    text, min, max);
    *count = (unsigned)value;
    return TRUE;
}

gboolean parse_seconds(const char *what, const char *text, double *seconds, GError **error)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"ms", 1e-3}, {"m", 60}, {"min", 60}, {"h", 3600}};
    char *unit;
    double value = g_ascii_strtod(text, &unit);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        double total = value * units[i].seconds;
        if (g_ascii_strcasecmp(unit, units[i].name) == 0 && total > 0 && total <= MOST_SECONDS) {
            *seconds = total;
            return TRUE;
        }
    }
    return fail(error, EXIT_BAD_INPUT,
                "%s: '%s' is not a number of seconds above 0 and up to %.0f, such as 10 or 2.5",
                what, text, MOST_SECONDS);
}

gboolean parse_shard(const char *text, shard *part, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(text ? text : "1/1", "/", -1);
    if (g_strv_length(halves) == 2 &&
        parse_count("", halves[1], 1, MOST_SHARDS, &part->count, NULL) &&
        parse_count("", halves[0], 1, part->count, &part->index, NULL))
        return TRUE;
    return fail(error, EXIT_BAD_INPUT, "--shard: '%s' is not I/N with I from 1 to N, such as 2/4",
                text);
}

gboolean fail_unknown(GError **error, const char *kind, const char *word, const char *const *names)
{
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (const char *const *name = names; *name; name++) {
        size_t distance = pb_name_distance(word, strlen(word), *name);
        if (distance < least) {
            least = distance;
            nearest = *name;
        }
    }
    if (!nearest)
        return fail(error, EXIT_BAD_INPUT, "unknown %s '%s'", kind, word);
    g_autofree char *all = g_strjoinv(", ", (char **)names);
    return fail(error, EXIT_BAD_INPUT, "unknown %s '%s'; did you mean '%s'? The choices are: %s",
                kind, word, nearest, all);
}

char *shell_join(const char *const *words)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_";
    GString *line = g_string_new(NULL);
    for (; *words; words++) {
        gboolean is_plain = **words && !(*words)[strspn(*words, plain)];
        g_autofree char *word = is_plain ? g_strdup(*words) : g_shell_quote(*words);
        g_string_append_printf(line, "%s%s", line->len ? " " : "", word);
    }
    return g_string_free(line, FALSE);
}

static char *remembered;

void command_line_remember(char **argv)
{
    g_autofree char *arguments = shell_join((const char *const *)argv + 1);
    g_autofree char *line = g_strconcat("poolbench ", arguments, NULL);
    remembered = g_utf8_make_valid(line, -1);
}

const char *command_line(void) { return remembered ? remembered : "poolbench"; }
