#include "advise/tournament.h"

#include "support/clock.h"

#include <math.h>

#define HEATS_END 0.6 /* as shares of the budget */
#define FINAL_END 0.9
#define FALLS_BEHIND 1.15 /* a replay this much longer than the shortest is not keeping up */
#define CLEAR_LOSS 1.3    /* a candidate's best over the leader's worst */
#define ALWAYS_EQUAL 1.03 /* nearer than this, preference decides */
#define NEVER_EQUAL 1.25

enum { MOST_HEATS = 10, FINAL_ROUNDS = 20, FEWEST_KEPT = 3 };

candidate *candidate_new(cell *place, double least_ns)
{
    candidate *self = g_new(candidate, 1);
    *self = (candidate){place, least_ns, g_array_new(FALSE, FALSE, sizeof(double))};
    return self;
}

void candidate_free(void *self)
{
    cell_free(((candidate *)self)->place);
    g_array_unref(((candidate *)self)->scores);
    g_free(self);
}

static const double *scores_of(const candidate *self) { return (const double *)self->scores->data; }

static double score_at(const candidate *self, double quantile)
{
    return self->scores->len ? stats_quantile(scores_of(self), self->scores->len, quantile)
                             : INFINITY;
}

estimate candidate_score(const candidate *self)
{
    return stats_median_interval(scores_of(self), self->scores->len, STATS_CONFIDENCE);
}

double tournament_spent(const tournament *self)
{
    return (clock_seconds() - self->started) / self->budget_seconds;
}

static sampling sampling_for(double expected_ns)
{
    sampling how = DEFAULT_SAMPLING;
    how.timed_seconds = expected_ns / 1e9 > how.timed_seconds ? 0 : how.timed_seconds;
    how.limit_seconds = 1 + 6 * expected_ns / 1e9;
    return how;
}

sample *tournament_sample(const tournament *self, const cell *place, double expected_ns)
{
    g_autofree char *name = g_strdup_printf("%s on %u", place->pool->label, place->workers);
    progress_update(self->bar, fmin(tournament_spent(self), 1), "%s", name);
    sampling how = sampling_for(expected_ns);
    return take_sample(place, &how);
}

static void play(const tournament *self, candidate *player)
{
    cell *place = player->place;
    if (place->pool->plugin && !place->observed) { /* ours are held to their limit by our tests */
        sampling how = sampling_for(player->least_ns);
        cell_add_observation(place, observe_cell(place, &how, false));
    }
    if (cell_is_open(place)) {
        sample *taken = tournament_sample(self, place, player->least_ns);
        double score = fmax(sample_value(taken, self->measure), 1);
        if (taken->status == CELL_OK)
            g_array_append_val(player->scores, score);
        cell_add_sample(place, taken);
    }
    if (!cell_is_open(place)) {
        player->fate = cell_status_name(place->status);
        g_array_set_size(player->scores, 0);
    }
}

static int by_median(gconstpointer a, gconstpointer b)
{
    double left = score_at(*(candidate *const *)a, 0.5),
           right = score_at(*(candidate *const *)b, 0.5);
    return (left > right) - (left < right);
}

/* Those still in, the best first; before any round, in order of preference. */
static GPtrArray *standing(const tournament *self)
{
    GPtrArray *field = g_ptr_array_new();
    for (guint i = 0; i < self->candidates->len; i++) {
        if (!((candidate *)self->candidates->pdata[i])->fate)
            g_ptr_array_add(field, self->candidates->pdata[i]);
    }
    g_ptr_array_sort(field, by_median); /* stable */
    return field;
}

static bool goes_on(const tournament *self, double end) { return tournament_spent(self) < end; }

static void play_round(const tournament *self, GPtrArray *field, double end)
{
    for (guint i = 0; i < field->len; i++) {
        candidate *player = field->pdata[i];
        if (i == 0 || goes_on(self, end))
            play(self, player);
        else if (player->scores->len == 0)
            player->fate = "not tried within the budget";
    }
}

static void shuffle(GPtrArray *field)
{
    for (guint left = field->len; left > 1; left--)
        g_ptr_array_add(field,
                        g_ptr_array_steal_index(field, (guint)g_random_int_range(0, (gint32)left)));
}

static double shortest_replay_ns(const candidate *player)
{
    g_autoptr(GArray) walls = cell_values(player->place, "wall_ns");
    return stats_quantile((const double *)walls->data, walls->len, 0);
}

/* A pool could save CPU by falling behind the arrivals. */
static void drop_laggards(const tournament *self)
{
    g_autoptr(GPtrArray) field = standing(self);
    double shortest_ns = INFINITY;
    for (guint i = 0; i < field->len; i++)
        shortest_ns = fmin(shortest_ns, shortest_replay_ns(field->pdata[i]));
    for (guint i = 0; i < field->len; i++) {
        if (shortest_replay_ns(field->pdata[i]) > FALLS_BEHIND * shortest_ns)
            ((candidate *)field->pdata[i])->fate = "fell behind the arrivals";
    }
}

/* Drops the clear losers, and then the worst of the rest until the field fits the time left. Each
 * design is judged at its best size, so the best two designs and the preferred one always stay. */
static void narrow(const tournament *self, unsigned rounds, double seconds_each)
{
    g_autoptr(GPtrArray) field = standing(self);
    if (field->len == 0)
        return;
    const candidate *leader = field->pdata[0];
    const choice *preferred = ((candidate *)self->candidates->pdata[0])->place->pool;
    double seconds_left = (HEATS_END - tournament_spent(self)) * self->budget_seconds;
    double room = fmax(FEWEST_KEPT, seconds_left / seconds_each / 3);
    bool has_rival = false, has_preferred = false;
    for (guint i = 0; i < field->len; i++) {
        candidate *player = field->pdata[i];
        bool is_rival = !choice_equal(player->place->pool, leader->place->pool);
        bool is_preferred = choice_equal(player->place->pool, preferred);
        bool needed = (is_rival && !has_rival) || (is_preferred && !has_preferred) || i < 2;
        has_rival |= is_rival;
        has_preferred |= is_preferred;
        /* One replay may have met a hiccup of the machine. */
        double loss = rounds == 1 ? 10 * CLEAR_LOSS : CLEAR_LOSS;
        if (!needed && score_at(player, 0) > loss * score_at(leader, 1))
            player->fate = "clearly behind";
        else if (!needed && i >= room)
            player->fate = "behind when time ran short";
    }
}

static void hold_heats(const tournament *self)
{
    for (unsigned round = 1; round == 1 || (round <= MOST_HEATS && goes_on(self, HEATS_END));
         round++) {
        g_autoptr(GPtrArray) field = standing(self);
        double start = clock_seconds();
        if (round > 1)
            shuffle(field);
        play_round(self, field, round == 1 ? FINAL_END : HEATS_END);
        if (g_str_equal(self->measure, "cpu_ns"))
            drop_laggards(self);
        narrow(self, round, (clock_seconds() - start) / MAX(field->len, 1));
    }
}

static bool is_level(const candidate *player, const candidate *leader)
{
    double ratio = score_at(player, 0.5) / score_at(leader, 0.5);
    return ratio <= ALWAYS_EQUAL ||
           (ratio <= NEVER_EQUAL && !stats_differ(scores_of(player), player->scores->len,
                                                  scores_of(leader), leader->scores->len));
}

/* The runner-up is another design if there is one: the next size of the same says little. */
static void choose_finalists(tournament *self)
{
    g_autoptr(GPtrArray) field = standing(self);
    for (guint i = 0; field->len > 0 && !self->winner && i < self->candidates->len; i++) {
        candidate *player = self->candidates->pdata[i];
        if (!player->fate && is_level(player, field->pdata[0]))
            self->winner = player;
    }
    for (guint i = 0; self->winner && i < field->len; i++) {
        candidate *player = field->pdata[i];
        if (player != self->winner && !self->runner_up)
            self->runner_up = player;
        if (!choice_equal(player->place->pool, self->winner->place->pool)) {
            self->runner_up = player;
            break;
        }
    }
}

/* The margin comes from fresh pairs, since the heats favoured whoever was lucky in them. */
static void hold_final(tournament *self)
{
    candidate *pair[] = {self->winner, self->runner_up};
    double scores[2][FINAL_ROUNDS];
    unsigned rounds = 0;
    for (; rounds < FINAL_ROUNDS && goes_on(self, FINAL_END); rounds++) {
        bool first = g_random_boolean();
        for (unsigned turn = 0; turn < 2; turn++) {
            candidate *player = pair[first ^ turn];
            play(self, player);
            if (player->fate) {
                self->winner = pair[!(first ^ turn)];
                self->runner_up = NULL;
                return;
            }
            scores[first ^ turn][rounds] = scores_of(player)[player->scores->len - 1];
        }
    }
    self->final_rounds = rounds;
    bool upset = stats_paired_ratio(scores[1], scores[0], rounds, STATS_CONFIDENCE).high < 1;
    self->winner = pair[upset];
    self->runner_up = pair[!upset];
    self->margin = stats_paired_ratio(scores[!upset], scores[upset], rounds, STATS_CONFIDENCE);
}

void tournament_run(tournament *self)
{
    hold_heats(self);
    choose_finalists(self);
    if (self->winner && self->runner_up)
        hold_final(self);
}
