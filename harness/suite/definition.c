#include "suite/definition.h"

#include "measure/results.h"

#include <string.h>

#define VARY "vary."

static void sweep_free(sweep *self)
{
    g_strfreev(self->pools);
    g_strfreev(self->workloads);
    g_strfreev(self->workers);
    g_free(self->varied);
    g_ptr_array_unref(self->steps);
    g_free(self);
}

void definition_free(definition *self)
{
    g_ptr_array_unref(self->sweeps);
    g_ptr_array_unref(self->charts);
    g_ptr_array_unref(self->findings);
    g_ptr_array_unref(self->metrics);
    g_ptr_array_unref(self->sections);
    g_hash_table_unref(self->names);
    g_free(self);
}

static gboolean read_header(definition *self, const section *part, GError **error)
{
    if (!section_check_keys(part, "question", "samples time", error))
        return FALSE;
    self->question = section_text(part, "question");
    const char *samples = section_text(part, "samples"), *time = section_text(part, "time");
    if ((samples && !parse_count("samples", samples, 1, MOST_SAMPLES, &self->samples, error)) ||
        (time && !parse_seconds("time", time, &self->seconds, error)))
        return section_blame(part, NULL, error);
    return TRUE;
}

static gboolean read_aliases(definition *self, const section *part, GError **error)
{
    (void)error;
    self->aliases = part;
    return TRUE;
}

/* Several options vary together: the first values of all are the first step, and so on. */
static gboolean read_varied(sweep *self, const char *key, GError **error)
{
    g_auto(GStrv) values = NULL;
    if (!section_list(self->source, key, &values, error))
        return FALSE;
    unsigned count = g_strv_length(values);
    if (self->steps->len > 0 && self->steps->len != count)
        return section_fail(self->source, key, error,
                            "there are %u values, but the option before it has %u", count,
                            self->steps->len);
    if (!self->varied)
        self->varied = g_strstrip(g_ascii_strdown(key + strlen(VARY), -1));
    g_ptr_array_set_size(self->steps, (int)count);
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *before = self->steps->pdata[i];
        self->steps->pdata[i] =
            g_strdup_printf("%s:%s=%s", before ? before : "", key + strlen(VARY), values[i]);
    }
    return TRUE;
}

static gboolean read_sweep(definition *self, const section *part, GError **error)
{
    sweep *added = g_new0(sweep, 1);
    *added = (sweep){.source = part, .steps = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(self->sweeps, added);
    if (!section_check_keys(part, "pools workloads workers", VARY, error) ||
        !section_list(part, "pools", &added->pools, error) ||
        !section_list(part, "workloads", &added->workloads, error) ||
        !section_list(part, "workers", &added->workers, error))
        return FALSE;
    for (unsigned i = 0; i < part->keys->len; i++)
        if (g_ascii_strncasecmp(part->keys->pdata[i], VARY, strlen(VARY)) == 0 &&
            !read_varied(added, part->keys->pdata[i], error))
            return FALSE;
    if (added->steps->len == 0)
        g_ptr_array_add(added->steps, g_strdup(""));
    for (char **item = added->workloads; *item; item++)
        if (!metric_names_add(self->names, *item, error))
            return section_blame(part, "workloads", error);
    return TRUE;
}

static gboolean read_metric(definition *self, const section *part, GError **error)
{
    static const char *const units[] = {[CHART_NUMBER] = "number",
                                        [CHART_NANOSECONDS] = "time",
                                        [CHART_BYTES] = "bytes",
                                        [CHART_SHARE] = "share",
                                        NULL};
    static const char *const yes_or_no[] = {"no", "yes", NULL};
    if (!*part->name)
        return section_fail(part, NULL, error, "a metric needs a name: [metric NAME]");
    if (!section_check_keys(part, "value", "unit of-peak", error))
        return FALSE;
    metric *added = metric_parse(part->name, section_text(part, "value"), self->names, error);
    if (!added)
        return section_blame(part, "value", error);
    g_ptr_array_add(self->metrics, added);
    unsigned unit = added->unit, of_peak = 0;
    if (!section_choice(part, "unit", units, &unit, error) ||
        !section_choice(part, "of-peak", yes_or_no, &of_peak, error))
        return FALSE;
    added->of_peak = of_peak;
    added->unit = of_peak ? CHART_SHARE : (chart_unit)unit;
    return TRUE;
}

static gboolean read_view(definition *self, const section *part, GError **error)
{
    view *added = view_read(self, part, error);
    if (added)
        g_ptr_array_add(added->kind < VIEW_BEST ? self->charts : self->findings, added);
    return added != NULL;
}

/* In the order of reading: each kind may refer to those before it, wherever they are in the file.
 */
static const char *const kinds[] = {"suite", "pools", "sweep", "metric", "chart", "finding", NULL};
static const struct {
    gboolean (*read)(definition *self, const section *part, GError **error);
    bool required, single;
} readers[] = {{read_header, true, true},
               {read_aliases, false, true},
               {read_sweep, true},
               {read_metric},
               {read_view},
               {read_view}};

static gboolean read_kind(definition *self, size_t kind, GError **error)
{
    bool found = false;
    for (unsigned i = 0; i < self->sections->len; i++) {
        const section *part = self->sections->pdata[i];
        if (!g_str_equal(part->kind, kinds[kind]))
            continue;
        if (readers[kind].single && *part->name)
            return section_fail(part, NULL, error, "[%s] takes no name", part->kind);
        if (!readers[kind].read(self, part, error))
            return FALSE;
        found = true;
    }
    return found || !readers[kind].required ||
           fail(error, EXIT_BAD_INPUT, "there is no [%s] section", kinds[kind]);
}

definition *definition_parse(const char *text, GError **error)
{
    GPtrArray *sections = sections_parse(text, error);
    if (!sections)
        return NULL;
    g_autoptr(definition) self = g_new(definition, 1);
    *self = (definition){.sections = sections,
                         .sweeps = g_ptr_array_new_with_free_func((GDestroyNotify)sweep_free),
                         .charts = g_ptr_array_new_with_free_func((GDestroyNotify)view_free),
                         .findings = g_ptr_array_new_with_free_func((GDestroyNotify)view_free),
                         .metrics = g_ptr_array_new_with_free_func((GDestroyNotify)metric_free),
                         .names = metric_names_new()};
    for (unsigned i = 0; i < sections->len; i++) {
        const section *part = sections->pdata[i];
        if (word_index(kinds, part->kind) < 0) {
            fail_unknown(error, "section", part->kind, kinds);
            return NULL;
        }
    }
    for (size_t kind = 0; kinds[kind]; kind++)
        if (!read_kind(self, kind, error))
            return NULL;
    return g_steal_pointer(&self);
}
