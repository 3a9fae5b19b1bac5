/* Throughput from run to run. Runs are never pooled: each keeps its own point. */
#include "report/quantity.h"
#include "report/sections.h"
#include "report/survey.h"

/* One workload and worker count, through the runs. */
typedef struct course {
    chart *lines;
    GHashTable *firsts; /* by pool: its earliest cell with a score */
} course;

typedef struct trend {
    page *out;
    GHashTable *courses;
    GPtrArray *surveys;
    /* The largest change between like machines, from a pool's first score to the last run. */
    const cell *before, *after;
} trend;

static void course_free(course *self)
{
    g_hash_table_unref(self->firsts);
    g_free(self);
}

static char *course_key(const contest *among)
{
    g_autofree char *workload = choice_key(among->workload);
    return g_strdup_printf("%u %s", among->workers, workload);
}

static void start_course(trend *self, const contest *among)
{
    g_autofree char *workers = workers_text(among);
    g_autofree char *name = g_strconcat("trend-", among->workload->label, NULL);
    g_autofree char *title = g_strconcat("Trend on ", among->workload->label, NULL);
    g_autofree char *subtitle =
        g_strconcat(workers, ". Medians; an interval leaves out the drift between runs.", NULL);
    course *started = g_new(course, 1);
    started->lines = chart_new(&(chart_spec){CHART_LINES,
                                             name,
                                             title,
                                             subtitle,
                                             {"run, oldest first", CHART_NUMBER, CHART_LINEAR},
                                             {"tasks a second"}});
    started->firsts = g_hash_table_new(g_str_hash, g_str_equal);
    page_chart(self->out, started->lines);
    g_hash_table_insert(self->courses, course_key(among), started);
}

/* The newest run that has a workload says at which worker count to follow it. */
static void choose_courses(trend *self, unsigned most)
{
    g_autoptr(names) workloads = names_new();
    for (guint i = self->surveys->len; i-- > 0;) {
        const GPtrArray *survey = self->surveys->pdata[i];
        for (guint j = 0; j < survey->len && names_count(workloads) < most; j++) {
            const workload_contests *group = survey->pdata[j];
            g_autofree char *key = choice_key(group->workload);
            if (names_add(workloads, key))
                start_course(self, group->featured);
        }
    }
}

static double change(const cell *before, const cell *after)
{
    return after->throughput.value / before->throughput.value;
}

static void note_change(trend *self, const cell *before, const cell *after)
{
    g_auto(GStrv) differences = machine_differences(before->machine, after->machine);
    if (*differences || !(change(before, after) > 0) || !isfinite(change(before, after)))
        return;
    if (!self->before ||
        fabs(log(change(before, after))) > fabs(log(change(self->before, self->after)))) {
        self->before = before;
        self->after = after;
    }
}

static void follow(trend *self, const contest *among, guint run)
{
    g_autofree char *key = course_key(among), *label = g_strdup_printf("%u", run + 1);
    course *followed = g_hash_table_lookup(self->courses, key);
    for (guint i = 0; followed && i < among->cells->len; i++) {
        cell *next = among->cells->pdata[i];
        chart_point point = cell_point(next, "tasks_per_second");
        point.x = run + 1;
        point.x_label = label;
        chart_add(followed->lines, &point);
        if (next->status != CELL_OK)
            continue;
        const cell *first = g_hash_table_lookup(followed->firsts, next->pool->label);
        if (!first)
            g_hash_table_insert(followed->firsts, next->pool->label, next);
        else if (run + 1 == self->surveys->len)
            note_change(self, first, next);
    }
}

static void add_finding(const trend *self)
{
    g_autofree char *topic = g_strdup_printf("Trend over %u runs", self->surveys->len);
    if (!self->before) {
        page_finding(self->out, TONE_PLAIN, topic,
                     "No charted cell has a score in the last run and in an earlier one on a like "
                     "machine.");
        return;
    }
    page_finding(
        self->out, TONE_PLAIN, topic,
        "The largest charted change is that of %s on %s, from %s to %s tasks a second (%s). "
        "Runs drift even when nothing has changed: 'poolbench compare' judges a change. "
        "The other findings are about the last run.",
        self->after->pool->label, self->after->workload->label,
        format_count(self->before->throughput.value).text,
        format_count(self->after->throughput.value).text,
        quantity(change(self->before, self->after), CHART_FACTOR).text);
}

/* Returns whether its machine is unlike the last run's. */
static bool add_run(page *out, const GPtrArray *runs, guint index)
{
    const results *run = runs->pdata[index], *last = runs->pdata[runs->len - 1];
    const machine *where = run->machines->pdata[0];
    g_auto(GStrv) lines = machine_differences(where, last->machines->pdata[0]);
    g_autofree char *differences = g_strjoinv("; ", lines);
    page_row(out);
    page_number_cell(out, index + 1, CHART_NUMBER);
    page_text_cell(out, TONE_PLAIN, run->date);
    page_text_cell(out, TONE_PLAIN, run->folder);
    page_text_cell(out, TONE_PLAIN, where->commit);
    page_text_cell(out, *lines ? TONE_WARNING : TONE_PLAIN, *lines ? differences : "none");
    return *lines != NULL;
}

static void add_runs(page *out, const GPtrArray *runs)
{
    guint unlike = 0;
    page_table_begin(out, "runs",
                     (const char *const[]){"#Run", "Date", "Folder", "poolbench commit",
                                           "Difference from the last run's machine", NULL});
    for (guint i = 0; i < runs->len; i++)
        unlike += add_run(out, runs, i);
    page_table_end(out);
    if (unlike > 0)
        page_finding(out, TONE_WARNING, "Runs on unlike machines",
                     "%u of the earlier runs had another machine or build than the last, so a step "
                     "in the trend may come from that. The table under Trend names each "
                     "difference.",
                     unlike);
}

void present_trend(page *out, const GPtrArray *runs, unsigned most)
{
    g_autoptr(GPtrArray) surveys =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) courses =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)course_free);
    trend self = {out, courses, surveys};
    for (guint i = 0; i < runs->len; i++)
        g_ptr_array_add(surveys, survey_run(runs->pdata[i]));
    page_section(out, "Trend");
    choose_courses(&self, most);
    for (guint i = 0; i < runs->len; i++) {
        const GPtrArray *survey = surveys->pdata[i];
        for (guint j = 0; j < survey->len; j++) {
            const GPtrArray *contests = ((const workload_contests *)survey->pdata[j])->contests;
            for (guint k = 0; k < contests->len; k++)
                follow(&self, contests->pdata[k], i);
        }
    }
    add_finding(&self);
    add_runs(out, runs);
}
