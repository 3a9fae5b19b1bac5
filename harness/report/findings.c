#include "report/findings.h"

#include "report/names.h"
#include "report/quantity.h"

#include <math.h>

#define MOST_LISTED 6

typedef struct yardstick {
    const char *measure;
    chart_unit unit;
    bool more_is_better;
    const char *wins, *tie, *per;
} yardstick;

static const yardstick speed = {"tasks_per_second", CHART_NUMBER,      true,
                                "is fastest",       "tie for fastest", " tasks a second"};
static const yardstick cpu_cost = {"cpu_ns_per_task",    CHART_NANOSECONDS,       false,
                                   "uses the least CPU", "tie for the least CPU", " a task"};
static const yardstick tail = {"latency_p99_ns",
                               CHART_NANOSECONDS,
                               false,
                               "has the lowest p99 latency",
                               "tie for the lowest p99 latency",
                               ""};

typedef struct entrant {
    const char *name;
    double value, score; /* the lowest score is best */
    GArray *samples;
} entrant;

static void entrant_clear(entrant *self) { g_array_unref(self->samples); }
static const double *samples_of(const entrant *self) { return (void *)self->samples->data; }
static const entrant *entrant_at(const GArray *field, guint i)
{
    return &g_array_index(field, entrant, i);
}

static int by_score(const void *a, const void *b)
{
    double left = ((const entrant *)a)->score, right = ((const entrant *)b)->score;
    return (left > right) - (left < right);
}

/* Of entrant, the best first. */
static GArray *line_up(const contest *among, const yardstick *by)
{
    GArray *field = g_array_new(FALSE, FALSE, sizeof(entrant));
    g_array_set_clear_func(field, (GDestroyNotify)entrant_clear);
    bool baselines_too = among->scored > 0 && cell_is_baseline(contest_leader(among));
    for (guint i = 0; i < among->scored; i++) {
        const cell *scored = among->cells->pdata[i];
        double value = cell_estimate(scored, by->measure).value;
        if (isnan(value) || (cell_is_baseline(scored) && !baselines_too))
            continue;
        entrant next = {scored->pool->label, value, by->more_is_better ? -value : value,
                        cell_values(scored, by->measure)};
        g_array_append_val(field, next);
    }
    g_array_sort(field, by_score);
    return field;
}

/* How many times better `a` is. */
static estimate advantage(const entrant *a, const entrant *b, const yardstick *by)
{
    const entrant *top = by->more_is_better ? a : b, *bottom = by->more_is_better ? b : a;
    return stats_ratio(samples_of(top), top->samples->len, samples_of(bottom), bottom->samples->len,
                       STATS_CONFIDENCE);
}

static bool beats(const entrant *a, const entrant *b, const yardstick *by)
{
    return stats_differ(samples_of(a), a->samples->len, samples_of(b), b->samples->len) &&
           advantage(a, b, by).value > 1;
}

/* The names of the best and of those that it does not beat. *behind is the first that it does. */
static GPtrArray *leaders(const GArray *field, const yardstick *by, const entrant **behind)
{
    GPtrArray *found = g_ptr_array_new();
    *behind = NULL;
    for (guint i = 0; i < field->len; i++) {
        if (i == 0 || !beats(entrant_at(field, 0), entrant_at(field, i), by))
            g_ptr_array_add(found, (char *)entrant_at(field, i)->name);
        else if (!*behind)
            *behind = entrant_at(field, i);
    }
    return found;
}

static bool can_tell(const GArray *field)
{
    return field->len >= 2 &&
           enough_samples(entrant_at(field, 0)->samples->len, entrant_at(field, 1)->samples->len);
}

char *join_words(const GPtrArray *words)
{
    GString *out = g_string_new(NULL);
    guint listed = words->len > MOST_LISTED + 1 ? MOST_LISTED : words->len;
    for (guint i = 0; i < listed; i++)
        g_string_append_printf(out, "%s%s",
                               i == 0                ? ""
                               : i + 1 == words->len ? " and "
                                                     : ", ",
                               (char *)words->pdata[i]);
    if (listed < words->len)
        g_string_append_printf(out, " and %u more", words->len - listed);
    return g_string_free(out, FALSE);
}

static void add_margin(GString *out, const char *subject, const entrant *best,
                       const entrant *behind)
{
    estimate margin = advantage(best, behind, &speed);
    if (isfinite(margin.high))
        g_string_append_printf(out, " %s is %s as fast as %s (%s interval %s to %s).", subject,
                               quantity(margin.value, CHART_FACTOR).text, behind->name,
                               format_percent(STATS_CONFIDENCE).text,
                               format_number(margin.low).text, format_number(margin.high).text);
}

static void add_verdict(GString *out, const GArray *field, const yardstick *by)
{
    const entrant *best = entrant_at(field, 0), *behind;
    g_autoptr(GPtrArray) first = leaders(field, by, &behind);
    g_autofree char *list = join_words(first);
    short_text value = quantity(best->value, by->unit);
    if (first->len == 1)
        g_string_append_printf(out, " %s %s, at %s%s.", list, by->wins, value.text, by->per);
    else if (first->len == field->len && field->len > 2)
        g_string_append_printf(out, " All %u pools %s; the best figure is %s%s.", field->len,
                               by->tie, value.text, by->per);
    else
        g_string_append_printf(out, " %s %s; the best figure is %s%s.", list, by->tie, value.text,
                               by->per);
    if (behind && by == &speed)
        add_margin(out, first->len == 1 ? "It" : best->name, best, behind);
}

static void add_baselines(GString *out, const contest *among)
{
    for (guint i = 0; i < among->scored; i++) {
        const cell *scored = among->cells->pdata[i];
        if (cell_is_baseline(scored))
            g_string_append_printf(out, " The serial baseline, %s, does %s%s.", scored->pool->label,
                                   format_count(scored->throughput.value).text, speed.per);
    }
}

char *describe_contest(const contest *among)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GArray) field = line_up(among, &speed);
    if (field->len == 0)
        return g_strdup("No pool has a score.");
    const entrant *best = entrant_at(field, 0);
    if (can_tell(field)) {
        add_verdict(out, field, &speed);
        for (const yardstick *const *by = (const yardstick *[]){&cpu_cost, &tail, NULL}; *by;
             by++) {
            g_autoptr(GArray) others = line_up(among, *by);
            if (can_tell(others))
                add_verdict(out, others, *by);
        }
    } else if (field->len == 1) {
        g_string_append_printf(out, " %s does %s%s.", best->name, format_count(best->value).text,
                               speed.per);
    } else {
        g_string_append_printf(out,
                               " %s has the highest median, %s%s, but there are too few samples to "
                               "tell the pools apart.",
                               best->name, format_count(best->value).text, speed.per);
    }
    if (!cell_is_baseline(contest_leader(among)))
        add_baselines(out, among);
    return g_strdup(out->str + 1);
}

typedef struct record {
    guint firsts, alone;
} record;

static bool count_winners(const contest *among, names *pools, GArray *records)
{
    g_autoptr(GArray) field = line_up(among, &speed);
    if (!can_tell(field))
        return false;
    const entrant *behind;
    g_autoptr(GPtrArray) first = leaders(field, &speed, &behind);
    for (guint i = 0; i < first->len; i++) {
        guint pool = names_number(pools, first->pdata[i]);
        g_array_set_size(records, names_count(pools));
        g_array_index(records, record, pool).firsts++;
        g_array_index(records, record, pool).alone += first->len == 1;
    }
    return true;
}

char *describe_winners(const GPtrArray *survey)
{
    g_autoptr(names) pools = names_new();
    g_autoptr(GArray) records = g_array_new(FALSE, TRUE, sizeof(record));
    guint contests = 0;
    bool baseline = false;
    for (guint i = 0; i < survey->len; i++) {
        const GPtrArray *all = ((const workload_contests *)survey->pdata[i])->contests;
        for (guint j = 0; j < all->len; j++) {
            const contest *among = all->pdata[j];
            contests += count_winners(among, pools, records);
            baseline |= among->scored > 0 && cell_is_baseline(among->cells->pdata[0]);
        }
    }
    if (contests < 2)
        return NULL;
    record most = {0};
    g_autoptr(GPtrArray) winners = g_ptr_array_new();
    for (guint i = 0; i < records->len; i++) {
        record next = g_array_index(records, record, i);
        if (next.firsts > most.firsts) {
            most = next;
            g_ptr_array_set_size(winners, 0);
        }
        if (next.firsts == most.firsts)
            g_ptr_array_add(winners, (char *)names_at(pools, i));
    }
    g_autofree char *list = join_words(winners);
    g_autofree char *alone = g_strdup_printf(", and alone in front in %u", most.alone);
    return g_strdup_printf(
        "%s%s %s fastest or tied for fastest in %u of %u combinations of workload "
        "and worker count%s.",
        baseline ? "Apart from the serial baseline, " : "", list,
        winners->len == 1 ? "is" : "are each", most.firsts, contests,
        winners->len == 1 && most.alone > 0 ? alone : "");
}
