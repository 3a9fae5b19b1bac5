#include "report/chart.h"

#include <math.h>

/* Equal strings share one copy, so the drawing code may compare them by address. */
static const char *keep(chart *self, const char *text)
{
    if (!text)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_string_chunk_insert_const(self->strings, valid);
}

static const char *keep_or_empty(chart *self, const char *text)
{
    return keep(self, text ? text : "");
}

chart *chart_new(const chart_spec *spec)
{
    chart *self = g_new(chart, 1);
    self->points = g_array_new(FALSE, FALSE, sizeof(chart_point));
    self->guides = g_array_new(FALSE, FALSE, sizeof(chart_guide));
    self->strings = g_string_chunk_new(256);
    self->spec = *spec;
    self->spec.name = keep_or_empty(self, spec->name);
    self->spec.title = keep_or_empty(self, spec->title);
    self->spec.subtitle = keep_or_empty(self, spec->subtitle);
    self->spec.x.label = keep_or_empty(self, spec->x.label);
    self->spec.value.label = keep_or_empty(self, spec->value.label);
    return self;
}

void chart_free(chart *self)
{
    g_array_unref(self->points);
    g_array_unref(self->guides);
    g_string_chunk_free(self->strings);
    g_free(self);
}

GPtrArray *chart_array_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
}

void chart_add(chart *self, const chart_point *point)
{
    chart_point copy = *point;
    if (!copy.failure && !(isfinite(copy.value) && isfinite(copy.x)))
        copy.failure = "no value";
    if (isnan(copy.low) || isnan(copy.high) || (copy.low == 0 && copy.high == 0))
        copy.low = copy.high = copy.value;
    copy.series = keep_or_empty(self, copy.series);
    copy.row = keep_or_empty(self, copy.row);
    copy.note = keep(self, copy.note);
    copy.x_label = keep(self, copy.x_label);
    copy.failure = keep(self, copy.failure);
    g_array_append_val(self->points, copy);
}

void chart_add_guide(chart *self, chart_guide_kind kind, double at, const char *label)
{
    chart_guide guide = {kind, at, keep_or_empty(self, label)};
    if (isfinite(at))
        g_array_append_val(self->guides, guide);
}
