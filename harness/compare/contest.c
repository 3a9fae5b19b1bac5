#include "compare/contest.h"

#include "analyze/sequential.h"
#include "support/format.h"

#include <math.h>

/* With fewer samples a side than these, the allowance for drift grows in proportion. Pairs get the
 * larger number because they are few only when the budget ran out, and a gate must not cry wolf. */
enum { ENOUGH_STORED = 4, ENOUGH_PAIRS = 8 };

static const estimate UNKNOWN = {NAN, 0, INFINITY, 0};

contest *contest_new(const char *label, const char *workload, const char *options, unsigned workers)
{
    contest *self = g_new0(contest, 1);
    self->name = g_strdup_printf("%s%s%s%s%s, %u worker%s", label ? label : "", label ? " on " : "",
                                 workload, *options ? ":" : "", options, workers, plural(workers));
    self->workload = g_strdup(workload);
    self->workload_options = g_strdup(options);
    self->workers = workers;
    for (time_kind kind = 0; kind < TIME_KINDS; kind++) {
        self->ratio[kind] = UNKNOWN;
        for (side which = 0; which < SIDES; which++)
            self->times[kind][which] = g_array_new(FALSE, FALSE, sizeof(double));
    }
    return self;
}

void contest_free(contest *self)
{
    for (time_kind kind = 0; kind < TIME_KINDS; kind++)
        for (side which = 0; which < SIDES; which++)
            g_array_unref(self->times[kind][which]);
    g_free(self->name);
    g_free(self->workload);
    g_free(self->workload_options);
    g_free(self->reason);
    g_free(self);
}

void contest_add(contest *self, side which, double wall_ns, double cpu_ns)
{
    /* A clock can read 0, which has no logarithm. */
    double times[TIME_KINDS] = {fmax(wall_ns, 1e-3), fmax(cpu_ns, 1e-3)};
    for (time_kind kind = 0; kind < TIME_KINDS; kind++)
        g_array_append_val(self->times[kind][which], times[kind]);
}

size_t contest_samples(const contest *self, side which) { return self->times[WALL][which]->len; }

static const double *times_of(const contest *self, time_kind kind, side which)
{
    return (const double *)(void *)self->times[kind][which]->data;
}

double contest_median(const contest *self, time_kind kind, side which)
{
    return stats_median(times_of(self, kind, which), contest_samples(self, which));
}

void contest_settle(contest *self, change verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(self->reason);
    self->reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    self->verdict = verdict;
    self->ratio[WALL] = self->ratio[CPU] = UNKNOWN;
    self->settled = true;
}

static void settle_by_status(contest *self, change verdict, side which, const char *reason)
{
    contest_settle(self, verdict, "%s side %s%s%s", side_name(which),
                   cell_status_name(self->status[which]), reason ? ": " : "", reason ? reason : "");
}

void contest_record(contest *self, const cell_status status[SIDES], char *const reasons[SIDES])
{
    self->status[OLD] = status[OLD];
    self->status[NEW] = status[NEW];
    if (cell_status_is_finding(status[NEW])) {
        settle_by_status(self, CHANGE_FAILED, NEW, reasons[NEW]);
        return;
    }
    for (side which = 0; which < SIDES && !self->settled; which++)
        if (status[which] == CELL_UNSUPPORTED)
            settle_by_status(self, CHANGE_SKIPPED, which, reasons[which]);
    for (side which = 0; which < SIDES && !self->settled; which++)
        if (status[which] != CELL_OK && status[which] != CELL_TOO_SLOW)
            settle_by_status(self, CHANGE_INCONCLUSIVE, which, reasons[which]);
}

double confidence_for_cells(size_t cells)
{
    return 1 - (1 - COMPARE_CONFIDENCE) / (double)(MAX(cells, 1) * TIME_KINDS);
}

/* Tasks that only sleep use so little CPU time that it never steadies. It need not, if it shows no
 * sign of rising and even its upper bound adds less than the threshold's share of one core. */
static bool cpu_is_no_worse(const contest *self, double threshold)
{
    estimate cpu = self->ratio[CPU];
    double cores = contest_median(self, CPU, OLD) / contest_median(self, WALL, OLD);
    return cpu.high <= 1 + threshold || (cpu.low <= 1 && (cpu.high - 1) * cores <= threshold);
}

static void decide(contest *self, double threshold)
{
    estimate wall = self->ratio[WALL];
    estimate cpu = self->ratio[CPU];
    double above = 1 + threshold;
    double below = 1 / above;

    self->cleared = wall.high <= above && cpu_is_no_worse(self, threshold);
    if (wall.high < below || (cpu.high < below && self->cleared))
        self->verdict = CHANGE_FASTER;
    else if (wall.low > above || cpu.low > above)
        self->verdict = CHANGE_SLOWER;
    else if (wall.low >= below && self->cleared)
        self->verdict = CHANGE_SAME;
    else
        self->verdict = CHANGE_INCONCLUSIVE;

    /* More CPU time is excused if wall time turns out faster, so go on while it leans that way. */
    bool may_be_excused = self->verdict == CHANGE_SLOWER && wall.low < below && wall.value < 1;
    self->settled = self->verdict != CHANGE_INCONCLUSIVE && !may_be_excused;
}

static void look(contest *self, const judging_rules *rules)
{
    size_t pairs = contest_samples(self, NEW);
    double progress = 0;
    for (time_kind kind = 0; kind < TIME_KINDS; kind++) {
        const double *new = times_of(self, kind, NEW);
        const double *old = times_of(self, kind, OLD);
        self->ratio[kind] = sequential_ratio(new, old, pairs, rules->confidence);
        progress = fmax(progress, sequential_progress(new, old, pairs, 1 + rules->threshold,
                                                      rules->confidence));
    }
    self->suspicion = fmin(progress, 1);
    self->judged = pairs;
    decide(self, rules->threshold);
}

void contest_judge_pairs(contest *self, const judging_rules *rules)
{
    /* A look costs time in proportion to the pairs, so looks thin out as they grow. */
    if (contest_samples(self, NEW) > self->judged + self->judged / 16)
        look(self, rules);
}

static estimate ratio_with_drift(const contest *self, time_kind kind, const judging_rules *rules,
                                 size_t enough)
{
    size_t old_count = contest_samples(self, OLD);
    size_t new_count = contest_samples(self, NEW);
    estimate ratio = stats_ratio(times_of(self, kind, NEW), new_count, times_of(self, kind, OLD),
                                 old_count, rules->confidence);
    size_t fewest = MIN(old_count, new_count);
    if (fewest < 2)
        return (estimate){ratio.value, 0, INFINITY, 0};
    double allowance = pow(1 + rules->drift, fmax(1, (double)enough / (double)fewest));
    ratio.low /= allowance;
    ratio.high *= allowance;
    return ratio;
}

static void judge_unpaired(contest *self, const judging_rules *rules, size_t enough)
{
    for (time_kind kind = 0; kind < TIME_KINDS; kind++)
        self->ratio[kind] = ratio_with_drift(self, kind, rules, enough);
    self->unpaired = isfinite(self->ratio[WALL].high);
    decide(self, rules->threshold);
}

void contest_finish_pairs(contest *self, const judging_rules *rules)
{
    if (self->settled)
        return;
    look(self, rules);
    if (isinf(self->ratio[WALL].high))
        judge_unpaired(self, rules, ENOUGH_PAIRS);
}

void contest_judge_runs(contest *self, const judging_rules *rules)
{
    if (!self->settled)
        judge_unpaired(self, rules, ENOUGH_STORED);
}

double contest_visible_slowdown(const contest *self, const judging_rules *rules)
{
    double least = INFINITY;
    for (time_kind kind = 0; kind < TIME_KINDS; kind++)
        if (self->ratio[kind].low > 0)
            least = fmin(least, self->ratio[kind].value / self->ratio[kind].low);
    return least * (1 + rules->threshold) - 1;
}

const char *change_name(change verdict)
{
    static const char *const names[CHANGES] = {"inconclusive", "same",   "faster",
                                               "slower",       "failed", "skipped"};
    return names[verdict];
}
