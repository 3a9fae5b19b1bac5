/* The advice in words, as a table, and as JSON. */
#include "advise/advice.h"
#include "advise/summary.h"
#include "support/arguments.h"
#include "support/format.h"
#include "support/table.h"
#include "support/terminal.h"

#include <math.h>

enum { FORMAT_VERSION = 1, FEW_JOBS = 100, ROWS_SHOWN = 12 };

static const char *measure_name(const advice *self)
{
    return self->aim == GOAL_THROUGHPUT       ? "time for the work"
           : self->aim == GOAL_CPU            ? "CPU time"
           : self->replayed->urgent_tasks > 0 ? "p99 latency of urgent tasks"
                                              : "p99 latency";
}

static void append_name(GString *text, const candidate *player)
{
    unsigned workers = player->place->workers;
    g_string_append_printf(text, "%s with %u worker%s", player->place->pool->label, workers,
                           plural(workers));
}

/* Too few pairs give an interval that would claim more than it knows. */
static bool is_sure(const tournament *contest)
{
    return contest->margin.coverage >= STATS_CONFIDENCE;
}
static bool is_tie(const tournament *contest)
{
    return is_sure(contest) && contest->margin.low <= 1;
}

static void append_margin(GString *text, const tournament *contest)
{
    if (!contest->runner_up) {
        g_string_append(text, " No other candidate was left to compare it with.");
        return;
    }
    estimate margin = contest->margin;
    g_string_append(text, is_tie(contest) ? " It ties with " : " The runner-up is ");
    append_name(text, contest->runner_up);
    if (is_sure(contest))
        g_string_append_printf(text, ", which needs %s times as much (95%% interval %s to %s).",
                               format_number(margin.value).text, format_number(margin.low).text,
                               format_number(margin.high).text);
    else
        g_string_append(text, ", but the budget left too few replays to tell them apart.");
}

static void append_saturation(GString *text, const advice *self)
{
    if (self->flood_fault) {
        g_string_append_printf(
            text, " But it has a fault that shows when the work comes all at once (%s).",
            self->flood_fault);
        return;
    }
    if (isnan(self->most_tasks_per_second)) {
        g_string_append(text, " The load at which it saturates could not be measured.");
        return;
    }
    g_string_append_printf(text, " It saturates at about %s tasks a second",
                           format_count(self->most_tasks_per_second).text);
    if (!isnan(self->saturating_speed))
        g_string_append_printf(text, ", which is %s times the trace's own rate",
                               format_number(self->saturating_speed).text);
    g_string_append(text, self->saturating_speed < self->speed ? ", so it cannot keep up for long."
                                                               : ".");
}

static void append_failures(GString *text, const tournament *contest)
{
    unsigned count = 0;
    const candidate *first = NULL;
    for (guint i = 0; i < contest->candidates->len; i++) {
        const candidate *player = contest->candidates->pdata[i];
        if (player->place->status == CELL_FAILED && count++ == 0)
            first = player;
    }
    if (!first)
        return;
    g_string_append_printf(text, " This machine could not run %u of the candidates, such as ",
                           count);
    append_name(text, first);
    g_string_append_printf(text, " (%s).", first->place->reason);
}

static char *in_words(const advice *self)
{
    const candidate *winner = self->contest.winner;
    GString *text = g_string_new(winner ? "Use " : "No candidate could replay the trace.");
    if (!winner) {
        append_failures(text, &self->contest);
        return g_string_free(text, FALSE);
    }
    append_name(text, winner);
    g_string_append_printf(text, ". Its %s is %s.", measure_name(self),
                           format_duration(candidate_score(winner).value).text);
    append_margin(text, &self->contest);
    append_saturation(text, self);
    if (self->aim == GOAL_P99 && self->replayed->tasks->len < MIN(FEW_JOBS, self->work->tasks->len))
        g_string_append(text, " So few tasks make a rough p99: a larger --budget replays more.");
    append_failures(text, &self->contest);
    return g_string_free(text, FALSE);
}

static char *line_of_c(const advice *self)
{
    if (!self->contest.winner)
        return NULL;
    const cell *best = self->contest.winner->place;
    g_autofree char *label = g_strescape(best->pool->label, NULL);
    g_autofree char *options = g_strescape(best->pool->options, NULL);
    if (!best->pool->plugin)
        return g_strdup_printf("pb_pool_create(&pool, \"%s\", &(pb_config){.workers = %u});", label,
                               best->workers);
    if (g_strcmp0(best->pool->plugin, self->own_plugin) != 0)
        return NULL; /* a peer is made through its own interface */
    return g_strdup_printf(
        "pb_pool_create_from(&pool, &pb_plugin_backend, \"%s\", &(pb_config){.workers = %u});",
        options, best->workers);
}

static int by_result(gconstpointer a, gconstpointer b, gpointer data)
{
    const tournament *contest = data;
    double keys[2];
    for (int i = 0; i < 2; i++) {
        const candidate *player = *(candidate *const *)(i ? b : a);
        keys[i] = player == contest->winner      ? -3
                  : player == contest->runner_up ? -2
                  : cell_status_is_finding(player->place->status)
                      ? -1
                      : fmin(candidate_score(player).value, INFINITY);
    }
    return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

/* The finalists, then any that were found faulty, then the rest by score. */
static GPtrArray *in_order(const tournament *contest)
{
    GPtrArray *order = g_ptr_array_new();
    g_ptr_array_extend(order, contest->candidates, NULL, NULL);
    g_ptr_array_sort_with_data(order, by_result, (gpointer)contest);
    return order;
}

static char *outcome_of(const tournament *contest, const candidate *player)
{
    if (player->place->reason)
        return g_strdup_printf("%s: %s", player->fate, player->place->reason);
    return g_strdup(player == contest->winner      ? "advised"
                    : player == contest->runner_up ? "runner-up"
                    : player->fate                 ? player->fate
                                                   : "");
}

static void print_table(const advice *self)
{
    g_autoptr(GPtrArray) order = in_order(&self->contest);
    g_autoptr(table) rows = table_new();
    table_column(rows, "pool", COLUMN_TEXT);
    table_column(rows, "workers", COLUMN_NUMBER);
    table_column(rows, measure_name(self), COLUMN_NUMBER);
    table_column(rows, "replays", COLUMN_NUMBER | COLUMN_OPTIONAL);
    table_column(rows, "", COLUMN_TEXT);
    for (guint i = 0; i < MIN(order->len, ROWS_SHOWN); i++) {
        const candidate *player = order->pdata[i];
        g_autofree char *outcome = outcome_of(&self->contest, player);
        table_cell(rows, "%s", player->place->pool->label);
        table_cell(rows, "%u", player->place->workers);
        table_cell(rows, "%s", format_duration(candidate_score(player).value).text);
        table_cell(rows, "%u", player->scores->len);
        table_cell(rows, "%s", outcome);
    }
    table_print(rows);
    if (order->len > ROWS_SHOWN)
        g_print("The report has the other %u.\n", order->len - ROWS_SHOWN);
}

void advice_print(const advice *self)
{
    g_autofree char *words = in_words(self), *code = line_of_c(self);
    print_wrapped(0, "Replayed:     %s", self->replayed->description);
    g_print("\n");
    print_table(self);
    g_print("\n");
    print_wrapped(0, "%s", words);
    if (code)
        g_print("\n    %s\n", code);
    g_print("\n");
}

static json_t *candidate_to_json(const tournament *contest, const candidate *player)
{
    if (!player)
        return json_null();
    estimate score = candidate_score(player);
    g_autofree char *outcome = outcome_of(contest, player);
    return json_pack("{so si ss so so so si so}", "pool", json_text(player->place->pool->label),
                     "workers", player->place->workers, "status",
                     cell_status_name(player->place->status), "score_ns", json_finite(score.value),
                     "low_ns", json_finite(score.low), "high_ns", json_finite(score.high),
                     "replays", player->scores->len, "outcome", json_text(outcome));
}

json_t *advice_to_json(const advice *self)
{
    const tournament *contest = &self->contest;
    g_autoptr(GPtrArray) order = in_order(contest);
    json_t *candidates = json_array();
    for (guint i = 0; i < order->len; i++)
        json_array_append_new(candidates, candidate_to_json(contest, order->pdata[i]));
    json_t *margin =
        !is_sure(contest)
            ? json_null()
            : json_pack("{so so so sb si}", "ratio", json_finite(contest->margin.value), "low",
                        json_finite(contest->margin.low), "high", json_finite(contest->margin.high),
                        "tie", is_tie(contest), "pairs", contest->final_rounds);
    g_autofree char *words = in_words(self), *code = line_of_c(self);
    return json_pack("{si so ss ss sf so so so so so so so so so so so}", "format_version",
                     FORMAT_VERSION, "command", json_text(command_line()), "goal",
                     goal_names[self->aim], "measure", measure_name(self), "speed", self->speed,
                     "trace", trace_summary_to_json(self->work, self->speed), "replayed",
                     json_text(self->replayed->description), "summary", json_text(words), "code",
                     json_text(code), "winner", candidate_to_json(contest, contest->winner),
                     "runner_up", candidate_to_json(contest, contest->runner_up), "margin", margin,
                     "most_tasks_per_second", json_finite(self->most_tasks_per_second),
                     "saturating_speed", json_finite(self->saturating_speed), "flood_fault",
                     json_text(self->flood_fault), "candidates", candidates);
}
