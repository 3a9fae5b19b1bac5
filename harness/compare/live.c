#include "compare/live.h"

#include "compare/schedule.h"
#include "support/clock.h"
#include "support/format.h"
#include "support/interrupt.h"
#include "support/progress.h"

#include <math.h>

/* Most of the noise is between processes, and not within one, so many short samples beat a few long
 * ones. */
static const double WARM_UP_SECONDS = 0.002;
static const double TIMED_SECONDS = 0.005;

/* A side may be so slow that its samples do not fit the budget. It loses if it is cut off this many
 * times in a row, each time after at least these seconds and this multiple of the other's time. */
enum { OVERRUNS_TO_LOSE = 2, OVERRUN_FACTOR = 4 };
static const double OVERRUN_SECONDS = 0.5;

/* What it takes to sample one contest. */
typedef struct arena {
    contest *record;
    cell *cells[SIDES];
    double finished_in[SIDES]; /* the seconds of the last process that was not cut off; or 0 */
} arena;

struct live_plan {
    comparison *whole;
    GArray *arenas; /* of arena, in the order of the contests */
    sampling how;
    double start, deadline;
    progress *bar;
};

typedef struct pair {
    sample *samples[SIDES];
    double seconds[SIDES];
} pair;

static void pair_clear(pair *taken)
{
    for (side which = 0; which < SIDES; which++)
        g_clear_pointer(&taken->samples[which], sample_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pair, pair_clear)

static void arena_clear(void *data)
{
    for (side which = 0; which < SIDES; which++)
        g_clear_pointer(&((arena *)data)->cells[which], cell_free);
}

void live_plan_free(live_plan *plan)
{
    g_array_unref(plan->arenas);
    g_free(plan);
}

static gboolean plan_contest(live_plan *plan, const choice *workload, unsigned workers,
                             GError **error)
{
    arena added = {contest_new(NULL, workload->name, workload->options, workers)};
    g_ptr_array_add(plan->whole->contests, added.record);
    added.cells[OLD] = cell_new(plan->whole->sides[OLD].pool, workload, workers, error);
    if (added.cells[OLD])
        added.cells[NEW] = cell_new(plan->whole->sides[NEW].pool, workload, workers, error);
    g_array_append_val(plan->arenas, added);
    return added.cells[NEW] != NULL;
}

live_plan *live_plan_new(comparison *whole, const common_options *options, GError **error)
{
    g_autoptr(GPtrArray) workloads = select_workloads(options->workloads, error);
    g_autoptr(GArray) workers = workloads ? select_workers(options->workers, error) : NULL;
    if (!workers)
        return NULL;

    g_autoptr(live_plan) plan = g_new0(live_plan, 1);
    plan->whole = whole;
    plan->arenas = g_array_new(FALSE, FALSE, sizeof(arena));
    g_array_set_clear_func(plan->arenas, arena_clear);
    for (guint i = 0; i < workloads->len; i++)
        for (guint j = 0; j < workers->len; j++)
            if (!plan_contest(plan, workloads->pdata[i], g_array_index(workers, unsigned, j),
                              error))
                return NULL;
    return g_steal_pointer(&plan);
}

static double seconds_left(const live_plan *plan) { return plan->deadline - clock_seconds(); }

static void show_progress(void *data)
{
    live_plan *plan = data;
    const GPtrArray *contests = plan->whole->contests;
    unsigned settled = 0;
    for (guint i = 0; i < contests->len; i++)
        settled += ((const contest *)contests->pdata[i])->settled;
    double spent = (clock_seconds() - plan->start) / (plan->deadline - plan->start);
    progress_update(plan->bar, fmin(spent, 1), "%u of %u cells settled", settled, contests->len);
}

/* Long enough to tell a slow side from a noisy moment, and short enough to leave time for more. */
static const sampling *sampling_for(live_plan *plan, const arena *place, side which)
{
    double left = seconds_left(plan);
    double other = place->finished_in[other_side(which)];
    double cell_share = fmax(OVERRUN_SECONDS, left / (4 * plan->arenas->len));
    double patience = fmin(left / 2.5, other > 0 ? fmax(10 * other, cell_share) : INFINITY);
    plan->how.limit_seconds = fmax(fmax(patience, 3 * place->finished_in[which]), 0.001);
    return &plan->how;
}

/* False if the user interrupted it. The order is a coin's, which the sequential test relies on.
 * Only the opening pair has the old side first, as the measure of how long to wait for the new. */
static bool take_pair(live_plan *plan, arena *place, pair *taken)
{
    side which = place->record->attempts++ == 0 || g_random_boolean() ? OLD : NEW;
    plan->how.layout_seed = (unsigned)g_random_int_range(1, G_MAXINT32);
    for (int turn = 0; turn < SIDES; turn++, which = other_side(which)) {
        double begun = clock_seconds();
        taken->samples[which] = take_sample(place->cells[which], sampling_for(plan, place, which));
        taken->seconds[which] = clock_seconds() - begun;
        place->record->seconds += taken->seconds[which];
        if (taken->samples[which]->status == CELL_PENDING)
            return false;
        if (taken->samples[which]->status == CELL_OK)
            place->finished_in[which] = taken->seconds[which];
    }
    return true;
}

static void record_statuses(contest *record, const sample *old, const sample *new)
{
    contest_record(record, (cell_status[]){old->status, new->status},
                   (char *[]){old->reason, new->reason});
}

/* The side that was cut off long after the other had finished, or SIDES. */
static side outrun_side(const pair *taken)
{
    for (side which = 0; which < SIDES; which++) {
        side other = other_side(which);
        if (taken->samples[which]->status == CELL_TOO_SLOW &&
            taken->samples[other]->status == CELL_OK &&
            taken->seconds[which] >= fmax(OVERRUN_SECONDS, OVERRUN_FACTOR * taken->seconds[other]))
            return which;
    }
    return SIDES;
}

static void settle_by_overruns(contest *record, side loser, const pair *last)
{
    contest_settle(record, loser == NEW ? CHANGE_SLOWER : CHANGE_FASTER,
                   "%s side cut off %d times in a row, last after %s; the %s side finishes in %s",
                   side_name(loser), OVERRUNS_TO_LOSE,
                   format_duration(last->seconds[loser] * 1e9).text, side_name(other_side(loser)),
                   format_duration(last->seconds[other_side(loser)] * 1e9).text);
}

/* A pair with a sample that was cut off has no ratio, and is dropped. */
static void score_pair(const live_plan *plan, contest *record, const pair *taken)
{
    if (record->status[OLD] == CELL_OK && record->status[NEW] == CELL_OK) {
        for (side which = 0; which < SIDES; which++)
            contest_add(record, which, taken->samples[which]->wall_ns,
                        taken->samples[which]->cpu_ns);
        contest_judge_pairs(record, &plan->whole->rules);
    } else if (contest_samples(record, NEW) > 0) {
        record->status[OLD] = record->status[NEW] = CELL_OK;
    } else {
        contest_settle(record, CHANGE_INCONCLUSIVE, "a sample does not fit in the --budget");
    }
}

static void play_pair(live_plan *plan, arena *place)
{
    contest *record = place->record;
    side last_outrun = SIDES;
    for (int overruns = 1;; overruns++) {
        g_auto(pair) taken = {0};
        if (!take_pair(plan, place, &taken))
            return;
        record_statuses(record, taken.samples[OLD], taken.samples[NEW]);
        if (record->settled)
            return;
        side outrun = outrun_side(&taken);
        bool streak = outrun != SIDES && (overruns == 1 || outrun == last_outrun);
        /* Finished pairs that outnumber the overruns show that those were a bad moment. */
        if (!streak || contest_samples(record, NEW) >= OVERRUNS_TO_LOSE) {
            score_pair(plan, record, &taken);
            return;
        }
        if (overruns == OVERRUNS_TO_LOSE) {
            settle_by_overruns(record, outrun, &taken);
            return;
        }
        last_outrun = outrun;
    }
}

/* A pool that runs more tasks at once than it has workers would pass for a faster one. */
static void observe_side(live_plan *plan, arena *place, side which)
{
    contest *record = place->record;
    if (place->cells[which]->observed || record->status[which] != CELL_OK || interrupted())
        return;
    place->cells[which]->observed = true;
    g_autoptr(sample) seen =
        observe_cell(place->cells[which], sampling_for(plan, place, which), false);
    const sample other = {.status = record->status[other_side(which)]};
    bool other_ran = other.status == CELL_OK || other.status == CELL_TOO_SLOW;
    if (!cell_status_is_finding(seen->status) && !(seen->status == CELL_FAILED && other_ran))
        return;
    record->settled = false; /* this outranks what the times said */
    record_statuses(record, which == OLD ? seen : &other, which == NEW ? seen : &other);
}

/* The old side's limit matters only where it could be what makes the new one lose. */
static void observe_sides(live_plan *plan, arena *place)
{
    observe_side(plan, place, NEW);
    if (place->record->verdict == CHANGE_SLOWER)
        observe_side(plan, place, OLD);
}

void live_run(live_plan *plan)
{
    comparison *whole = plan->whole;
    plan->bar = progress_new();
    plan->start = clock_seconds();
    plan->deadline = plan->start + whole->budget_seconds;
    plan->how = (sampling){
        .warm_up_seconds = WARM_UP_SECONDS,
        .timed_seconds = TIMED_SECONDS,
        .watchdog_seconds = CLAMP(whole->budget_seconds / 2, 2, DEFAULT_SAMPLING.watchdog_seconds),
        .on_wait = show_progress,
        .data = plan};
    whole->rules.confidence = confidence_for_cells(whole->contests->len);

    guint index = 0;
    while (!interrupted() && schedule_next(whole->contests, seconds_left(plan), &index)) {
        arena *place = &g_array_index(plan->arenas, arena, index);
        play_pair(plan, place);
        observe_sides(plan, place);
        show_progress(plan);
        if (whole->fail_fast && place->record->settled && change_is_finding(place->record->verdict))
            break;
    }
    for (guint i = 0; i < plan->arenas->len; i++) {
        arena *place = &g_array_index(plan->arenas, arena, i);
        contest_finish_pairs(place->record, &whole->rules);
        observe_sides(plan, place);
    }
    g_clear_pointer(&plan->bar, progress_free);
    whole->seconds = clock_seconds() - plan->start;
}
