/* Command-line text: options, lists, numbers and misspelt names. */
#ifndef HARNESS_SUPPORT_ARGUMENTS_H
#define HARNESS_SUPPORT_ARGUMENTS_H

#include "support/error.h"

/* g_option_context_parse, which also refuses an unknown option with the nearest name, and more than
 * `most_operands` other arguments. `entries` are added to the context: tables, ending with NULL. On
 * success argv[1] to argv[*argc - 1] are the operands. */
gboolean arguments_parse(GOptionContext *context, const GOptionEntry *const *entries,
                         int most_operands, int *argc, char ***argv, GError **error);

/* The items of a comma-separated LIST, without the spaces around them. An empty list or item is bad
 * input. `what` names the list in the message: "--pools". */
char **list_split(const char *what, const char *text, GError **error);

gboolean parse_count(const char *what, const char *text, unsigned min, unsigned max,
                     unsigned *count, GError **error);

/* A positive time: "10", "2.5", or with a unit, "500ms". */
gboolean parse_seconds(const char *what, const char *text, double *seconds, GError **error);

#define MOST_SHARDS 100000

/* --shard I/N, with I from 1 to N. */
typedef struct shard {
    unsigned index, count;
} shard;

/* A NULL `text` is 1/1. */
gboolean parse_shard(const char *text, shard *part, GError **error);

/* Fails with "unknown KIND 'word'", the nearest of `names`, and all of them. */
gboolean fail_unknown(GError **error, const char *kind, const char *word, const char *const *names);

/* The words as one line for a shell, quoted where they need it. */
char *shell_join(const char *const *words);

/* "poolbench" and the arguments that the program was started with, as shell_join writes them. */
void command_line_remember(char **argv);
const char *command_line(void);

#endif
