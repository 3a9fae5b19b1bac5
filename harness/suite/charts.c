#include "suite/charts.h"

#include <math.h>
#include <string.h>

static const chart_kind kinds[] = {[VIEW_BARS] = CHART_BARS,
                                   [VIEW_LINES] = CHART_LINES,
                                   [VIEW_SCATTER] = CHART_SCATTER,
                                   [VIEW_HEAT_MAP] = CHART_HEAT_MAP,
                                   [VIEW_TIMELINE] = CHART_TIMELINE};

static const char *value_label(const view *shown)
{
    static const char *const by_unit[] = {[CHART_NUMBER] = "number",
                                          [CHART_NANOSECONDS] = "time",
                                          [CHART_BYTES] = "memory",
                                          [CHART_SHARE] = "share"};
    return shown->metrics->len == 1 ? view_metric(shown)->label : by_unit[view_metric(shown)->unit];
}

static chart *start_chart(GPtrArray *charts, const view *shown, const char *name,
                          const char *subtitle)
{
    chart_spec spec = {.kind = kinds[shown->kind],
                       .name = name,
                       .title = shown->words,
                       .subtitle = *subtitle ? subtitle : NULL};
    if (shown->kind == VIEW_TIMELINE)
        spec.x = (chart_axis){"time since the start", CHART_NANOSECONDS, CHART_LINEAR};
    else if (shown->kind == VIEW_HEAT_MAP)
        spec.value = (chart_axis){"share of the best", CHART_SHARE};
    else
        spec.value = (chart_axis){value_label(shown), view_metric(shown)->unit, shown->scale};
    if (shown->x)
        spec.x = (chart_axis){shown->x->label, shown->x->unit, shown->x_scale};
    chart *started = chart_new(&spec);
    if (!isnan(shown->mark))
        chart_add_guide(started, CHART_AT_VALUE, shown->mark,
                        unit_format(spec.value.unit, shown->mark).text);
    g_ptr_array_add(charts, started);
    return started;
}

static chart_point point_of(const line *pool, const cell *measured, estimate value)
{
    return (chart_point){
        .series = pool->name,
        .value = value.value,
        .low = value.low,
        .high = value.high,
        .failure = measured->status == CELL_OK ? NULL : cell_status_name(measured->status)};
}

static void add_curves(chart *drawn, const view *shown, const group *cells)
{
    for (unsigned i = 0; i < cells->lines->len; i++) {
        const line *pool = cells->lines->pdata[i];
        for (unsigned j = 0; j < pool->cells->len; j++) {
            const cell *measured = line_cell(pool, j);
            chart_point point =
                point_of(pool, measured, metric_estimate(view_metric(shown), measured));
            point.x = metric_estimate(shown->x, measured).value;
            if (isfinite(point.x))
                chart_add(drawn, &point);
        }
    }
}

static double best_in(const group *cells, const metric *read, bool lowest)
{
    double best = NAN;
    for (unsigned i = 0; i < cells->lines->len; i++)
        best = (lowest ? fmin : fmax)(
            best, metric_estimate(read, line_cell(cells->lines->pdata[i], 0)).value);
    return best;
}

static void add_row(chart *drawn, const view *shown, const group *cells, const metric *read)
{
    const char *label = shown->metrics->len > 1 ? read->label : "";
    g_autofree char *row =
        g_strconcat(label, *label && *cells->name ? ", " : "", cells->name, NULL);
    double best = shown->kind == VIEW_HEAT_MAP ? best_in(cells, read, shown->lowest) : NAN;
    for (unsigned i = 0; i < cells->lines->len; i++) {
        const line *pool = cells->lines->pdata[i];
        estimate value = metric_estimate(read, line_cell(pool, 0));
        if (shown->kind == VIEW_HEAT_MAP)
            value = (estimate){.value = shown->lowest ? best / value.value : value.value / best};
        chart_point point = point_of(pool, line_cell(pool, 0), value);
        point.row = *row ? row : NULL;
        chart_add(drawn, &point);
    }
}

/* An event named "ROW: STATE" is drawn in that row, coloured by its state. */
static void add_event(chart *drawn, const span *event)
{
    const char *colon = strstr(event->name, ": ");
    g_autofree char *row = colon ? g_strndup(event->name, (size_t)(colon - event->name))
                                 : g_strdup_printf("lane %u", event->lane);
    chart_add(drawn, &(chart_point){.series = colon ? colon + 2 : event->name,
                                    .row = row,
                                    .x = (double)event->start_ns,
                                    .value = (double)event->end_ns});
}

static void add_timelines(GPtrArray *charts, const view *shown, const group *cells,
                          const char *name)
{
    for (unsigned i = 0; i < cells->lines->len; i++) {
        const line *pool = cells->lines->pdata[i];
        const sample *typical = cell_typical_sample(line_cell(pool, 0));
        if (!typical || !typical->events || typical->events->len == 0)
            continue;
        g_autofree char *subtitle =
            g_strconcat(pool->name, *cells->setting ? ", " : "", cells->setting, NULL);
        g_autofree char *file = g_strjoin(" ", name, pool->name, NULL);
        chart *drawn = start_chart(charts, shown, file, subtitle);
        for (unsigned j = 0; j < typical->events->len; j++)
            add_event(drawn, &g_array_index(typical->events, span, j));
    }
}

void charts_add(GPtrArray *charts, const results *run, const view *shown, const char *name)
{
    g_autoptr(GPtrArray) groups = groups_of(run, shown, false);
    chart *rows = NULL;
    for (unsigned i = 0; i < groups->len; i++) {
        const group *cells = groups->pdata[i];
        g_autofree char *file = g_strchomp(g_strjoin(" ", name, cells->name, NULL));
        if (shown->kind == VIEW_TIMELINE) {
            add_timelines(charts, shown, cells, file);
        } else if (shown->x) {
            add_curves(start_chart(charts, shown, file, cells->setting), shown, cells);
        } else {
            if (!rows)
                rows = start_chart(charts, shown, name, groups->len == 1 ? cells->setting : "");
            for (unsigned j = 0; j < shown->metrics->len; j++)
                add_row(rows, shown, cells, shown->metrics->pdata[j]);
        }
    }
}
