/* Reads the [chart] and [finding] sections. */
#include "suite/definition.h"

#include "support/arguments.h"

#include <math.h>

static const char *const chart_kinds[] = {"bars", "lines", "scatter", "heat-map", "timeline", NULL};
static const char *const finding_kinds[] = {"best",     "ratio",     "threshold", "order",
                                            "exponent", "crossover", NULL};

static const struct {
    const char *required, *optional;
    bool many_metrics;
} forms[] = {
    [VIEW_BARS] = {"metric", "of scale mark", true},
    [VIEW_LINES] = {"metric x", "of scale x-scale mark"},
    [VIEW_SCATTER] = {"metric x", "of scale x-scale mark"},
    [VIEW_HEAT_MAP] = {"metric find", "of"},
    [VIEW_TIMELINE] = {"", "of"},
    [VIEW_BEST] = {"metric find", "of"},
    [VIEW_RATIO] = {"metric of against", "min max"},
    [VIEW_THRESHOLD] = {"metric", "of min max x find"},
    [VIEW_ORDER] = {"metric", "of", true},
    [VIEW_EXPONENT] = {"metric x", "of from min max"},
    [VIEW_CROSSOVER] = {"metric x of against", "within"},
};

void view_free(view *self)
{
    g_strfreev(self->sweeps);
    g_strfreev(self->workers);
    g_strfreev(self->of);
    g_strfreev(self->against);
    g_ptr_array_unref(self->metrics);
    g_free(self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(view, view_free)

static gboolean read_kind(view *self, const section *part, GError **error)
{
    bool is_chart = g_str_equal(part->kind, "chart");
    const char *words_key = is_chart ? "title" : "claim";
    if (!section_text(part, "kind")) /* fails, on a misspelling of it if there is one */
        return section_check_keys(part, "kind",
                                  "title claim sweeps workers of against metric x find min max "
                                  "from within mark scale x-scale",
                                  error);
    unsigned index = 0;
    if (!section_choice(part, "kind", is_chart ? chart_kinds : finding_kinds, &index, error))
        return FALSE;
    self->kind = (view_kind)(index + (is_chart ? VIEW_BARS : VIEW_BEST));
    self->name = part->name;
    self->words = section_text(part, words_key);
    g_autofree char *required =
        g_strchomp(g_strjoin(" ", "kind", words_key, forms[self->kind].required, NULL));
    g_autofree char *optional = g_strconcat("sweeps workers ", forms[self->kind].optional, NULL);
    return section_check_keys(part, required, optional, error);
}

/* The sweeps' names, or what they list under `sweep_key`. */
static char **offered_by_sweeps(const definition *suite, const char *sweep_key)
{
    g_autoptr(GStrvBuilder) offered = g_strv_builder_new();
    for (unsigned i = 0; i < suite->sweeps->len; i++) {
        const sweep *each = suite->sweeps->pdata[i];
        if (g_str_equal(sweep_key, "sweep"))
            g_strv_builder_add(offered, each->source->name);
        else
            g_strv_builder_addv(
                offered,
                (const char **)(g_str_equal(sweep_key, "pool") ? each->pools : each->workers));
    }
    return g_strv_builder_end(offered);
}

static gboolean read_filter(const definition *suite, const section *part, const char *key,
                            const char *what, char ***items, GError **error)
{
    if (!section_list(part, key, items, error))
        return FALSE;
    g_auto(GStrv) offered = *items ? offered_by_sweeps(suite, what) : NULL;
    for (char **item = *items; item && *item; item++) {
        if (word_index((const char *const *)offered, *item) >= 0)
            continue;
        fail_unknown(error, what, *item, (const char *const *)offered);
        return section_blame(part, key, error);
    }
    return TRUE;
}

static metric *find_metric(definition *suite, const char *name, GError **error)
{
    for (unsigned i = 0; i < suite->metrics->len; i++) {
        metric *known = suite->metrics->pdata[i];
        if (g_ascii_strcasecmp(known->label, name) == 0)
            return known;
    }
    metric *added = metric_parse(NULL, name, suite->names, error);
    if (added)
        g_ptr_array_add(suite->metrics, added);
    return added;
}

static gboolean read_metrics(view *self, definition *suite, const section *part, GError **error)
{
    const char *x = section_text(part, "x");
    if (x && !(self->x = find_metric(suite, x, error)))
        return section_blame(part, "x", error);
    g_auto(GStrv) names = NULL;
    if (!section_list(part, "metric", &names, error))
        return FALSE;
    for (char **name = names; name && *name; name++) {
        metric *found = find_metric(suite, *name, error);
        if (!found)
            return section_blame(part, "metric", error);
        g_ptr_array_add(self->metrics, found);
        if (found->unit != view_metric(self)->unit)
            return section_fail(part, "metric", error, "'%s' and '%s' have different units",
                                names[0], *name);
    }
    if (self->metrics->len > 1 && !forms[self->kind].many_metrics)
        return section_fail(part, "metric", error, "this kind takes one metric");
    if (self->metrics->len < 2 && self->kind == VIEW_ORDER)
        return section_fail(part, "metric", error, "an order takes two metrics or more");
    return TRUE;
}

static gboolean read_number(const section *part, const char *key, chart_unit unit, double *value,
                            GError **error)
{
    const char *text = section_text(part, key);
    *value = NAN;
    return !text || unit_parse(unit, text, value, error) || section_blame(part, key, error);
}

static gboolean read_numbers(view *self, const section *part, GError **error)
{
    chart_unit unit = self->metrics->len ? view_metric(self)->unit : CHART_NUMBER;
    chart_unit bound_unit = self->kind == VIEW_THRESHOLD ? unit : CHART_NUMBER;
    if (!read_number(part, "min", bound_unit, &self->min, error) ||
        !read_number(part, "max", bound_unit, &self->max, error) ||
        !read_number(part, "mark", unit, &self->mark, error) ||
        !read_number(part, "within", CHART_SHARE, &self->within, error) ||
        !read_number(part, "from", self->x ? self->x->unit : CHART_NUMBER, &self->from, error))
        return FALSE;
    if (self->min > self->max)
        return section_fail(part, "min", error, "it is more than max");
    if (self->within < 0)
        return section_fail(part, "within", error, "it is negative");
    return TRUE;
}

static gboolean read_choices(view *self, const section *part, GError **error)
{
    static const char *const ends[] = {"highest", "lowest", NULL};
    static const char *const scales[] = {
        [CHART_AUTO] = "auto", [CHART_LINEAR] = "linear", [CHART_LOG] = "log", NULL};
    unsigned lowest = 0, scale = CHART_AUTO, x_scale = CHART_AUTO;
    if (!section_choice(part, "find", ends, &lowest, error) ||
        !section_choice(part, "scale", scales, &scale, error) ||
        !section_choice(part, "x-scale", scales, &x_scale, error))
        return FALSE;
    self->lowest = lowest;
    self->scale = (chart_scale)scale;
    self->x_scale = (chart_scale)x_scale;
    return TRUE;
}

static gboolean check_threshold(const view *self, const section *part, GError **error)
{
    if (!self->x != !section_text(part, "find"))
        return section_fail(part, NULL, error, "the keys 'x' and 'find' go together");
    if (self->x && !isnan(self->min) == !isnan(self->max))
        return section_fail(part, NULL, error, "with 'x', give either 'min' or 'max'");
    return TRUE;
}

view *view_read(definition *suite, const section *part, GError **error)
{
    g_autoptr(view) self = g_new0(view, 1);
    self->metrics = g_ptr_array_new();
    if (read_kind(self, part, error) &&
        read_filter(suite, part, "sweeps", "sweep", &self->sweeps, error) &&
        read_filter(suite, part, "workers", "worker count", &self->workers, error) &&
        read_filter(suite, part, "of", "pool", &self->of, error) &&
        read_filter(suite, part, "against", "pool", &self->against, error) &&
        read_metrics(self, suite, part, error) && read_numbers(self, part, error) &&
        read_choices(self, part, error) &&
        (self->kind != VIEW_THRESHOLD || check_threshold(self, part, error)))
        return g_steal_pointer(&self);
    return NULL;
}
