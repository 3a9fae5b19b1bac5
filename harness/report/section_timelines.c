#include "report/chrome_trace.h"
#include "report/file_names.h"
#include "report/quantity.h"
#include "report/sections.h"
#include "report/survey.h"

#define MOST_LANES 64
#define TIMELINES_A_WORKLOAD 2 /* of the limit on workloads: these charts are the largest */

static bool has_spans(const cell *recorded)
{
    return recorded->timeline && recorded->timeline->events && recorded->timeline->events->len > 0;
}

static int by_lane(const void *a, const void *b)
{
    const span *left = a, *right = b;
    return (left->lane > right->lane) - (left->lane < right->lane);
}

static void add_lane(chart *timeline, const span *spans, guint count, double origin)
{
    g_autofree char *lane = g_strdup_printf("thread %u", spans->lane);
    g_autofree char *note = g_strdup_printf("%s task%s", format_count(count).text, plural(count));
    for (guint i = 0; i < count; i++)
        chart_add(timeline,
                  &(chart_point){spans[i].name, lane, (double)spans[i].start_ns - origin,
                                 (double)spans[i].end_ns - origin, .note = i == 0 ? note : NULL});
}

/* Returns how many threads ran a task. */
static guint add_lanes(chart *timeline, const cell *recorded)
{
    g_autoptr(GArray) sorted = g_array_copy(recorded->timeline->events);
    g_array_sort(sorted, by_lane);
    const span *spans = (const span *)(void *)sorted->data;
    double origin = INFINITY;
    for (guint i = 0; i < sorted->len; i++)
        origin = fmin(origin, (double)spans[i].start_ns);
    guint lanes = 0;
    for (guint from = 0, to = 0; from < sorted->len; from = to, lanes++) {
        while (to < sorted->len && spans[to].lane == spans[from].lane)
            to++;
        if (lanes < MOST_LANES)
            add_lane(timeline, spans + from, to - from, origin);
    }
    /* A worker that got no task is the very thing to see. */
    unsigned unused = spans[sorted->len - 1].lane + 1;
    for (guint i = lanes; i < MIN(recorded->workers, MOST_LANES) && !cell_is_baseline(recorded);
         i++) {
        g_autofree char *lane = g_strdup_printf("thread %u", unused++);
        chart_add(timeline, &(chart_point){.row = lane, .failure = "no task"});
    }
    return lanes;
}

static chart *timeline_chart(const cell *recorded, const contest *among, const char *file)
{
    g_autofree char *workers = workers_text(among), *name = g_strconcat("timeline-", file, NULL);
    g_autofree char *title =
        g_strdup_printf("%s on %s", recorded->pool->label, recorded->workload->label);
    chart *timeline = chart_new(&(chart_spec){
        CHART_TIMELINE, name, title, .x = {"time since the first task", CHART_NANOSECONDS}});
    guint lanes = add_lanes(timeline, recorded);
    g_autoptr(GString) subtitle = g_string_new(workers);
    double shown = recorded->timeline->events->len,
           more = (double)recorded->timeline->events_left_out;
    if (more > 0)
        g_string_append_printf(subtitle, ", the first %s of %s tasks", format_count(shown).text,
                               format_count(shown + more).text);
    if (lanes > MOST_LANES)
        g_string_append_printf(subtitle, ", the first %d of %u threads", MOST_LANES, lanes);
    timeline->spec.subtitle = g_string_chunk_insert(timeline->strings, subtitle->str);
    return timeline;
}

typedef struct recording {
    const cell *recorded;
    const contest *among;
    bool featured;
} recording;

static GArray *find_recordings(const GPtrArray *survey)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(recording));
    for (guint i = 0; i < survey->len; i++) {
        const workload_contests *group = survey->pdata[i];
        for (guint j = 0; j < group->contests->len; j++) {
            const contest *among = group->contests->pdata[j];
            for (guint k = 0; k < among->cells->len; k++) {
                recording next = {among->cells->pdata[k], among, among == group->featured};
                if (has_spans(next.recorded))
                    g_array_append_val(found, next);
            }
        }
    }
    return found;
}

gboolean present_timelines(page *out, const GPtrArray *survey, unsigned most, const char *folder,
                           GError **error)
{
    g_autoptr(GArray) found = find_recordings(survey);
    if (found->len == 0)
        return TRUE;
    page_section(out, "Timelines");
    page_html(out, "<p>Which thread ran a task when, in an extra sample that was not timed. Where "
                   "tasks are too short to see, the height is the share of the time spent in them. "
                   "The files in traces/ open in Perfetto.</p>\n");
    guint room = TIMELINES_A_WORKLOAD * most, drawn = 0;
    g_autoptr(file_names) files = file_names_new();
    for (guint i = 0; i < found->len; i++) {
        const recording *next = &g_array_index(found, recording, i);
        g_autofree char *name = cell_name(next->recorded), *file = file_names_claim(files, name);
        g_autofree char *path = g_strdup_printf("traces/%s.json", file);
        g_autofree char *trace = chrome_trace(name, next->recorded->timeline->events);
        if (!write_file(folder, path, trace, -1, error))
            return FALSE;
        if (drawn < room && (next->featured || found->len <= room)) {
            page_chart(out, timeline_chart(next->recorded, next->among, file));
            drawn++;
        }
    }
    if (drawn < found->len)
        page_html(out, "<p>%u of %u timelines are drawn. All are in traces/.</p>\n", drawn,
                  found->len);
    return TRUE;
}
