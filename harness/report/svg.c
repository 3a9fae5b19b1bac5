#include "report/svg.h"

#include "support/escape.h"

#include <stdbool.h>

#define SMALLEST_SCALE 0.64 /* a wider chart scrolls, since its text could not be read */
#define LARGEST_SCALE 1.35
#define WIDEST_IN_A_PAIR 720

typedef struct copier {
    GString *out;
    const char *prefix, *label;
    unsigned skipped_depth;
    gsize opened_at, opened_end; /* of the last start tag */
} copier;

static void add_attribute(GString *out, const char *name, const char *before, const char *value)
{
    g_autofree char *escaped = escape_markup(value);
    g_string_append_printf(out, " %s=\"%s%s\"", name, before, escaped);
}

static void copy_attribute(copier *self, const char *name, const char *value, bool root)
{
    if (g_str_equal(name, "id")) {
        add_attribute(self->out, name, self->prefix, value);
    } else if (g_str_equal(name, "xlink:href") && *value == '#') {
        g_string_append_printf(self->out, " href=\"#%s%s\"", self->prefix, value + 1);
    } else if (root && g_str_equal(name, "width")) {
        double width = g_ascii_strtod(value, NULL);
        g_string_append_printf(self->out, " style=\"min-width:%.0fpx;max-width:%.0fpx\"",
                               width * SMALLEST_SCALE, width * LARGEST_SCALE);
        if (width > WIDEST_IN_A_PAIR)
            add_attribute(self->out, "class", "", "wide");
    } else if (!root || g_str_equal(name, "viewBox")) {
        add_attribute(self->out, name, "", value);
    }
}

static void start_element(GMarkupParseContext *context, const char *element, const char **names,
                          const char **values, void *data, GError **error)
{
    (void)context, (void)error;
    static const char *const skipped[] = {"title", "desc", "filter", "script", NULL};
    copier *self = data;
    if (self->skipped_depth > 0 || g_strv_contains(skipped, element)) {
        self->skipped_depth++;
        return;
    }
    bool root = self->out->len == 0;
    self->opened_at = self->out->len;
    g_string_append_printf(self->out, "<%s", element);
    for (; *names; names++, values++)
        copy_attribute(self, *names, *values, root);
    if (root) {
        add_attribute(self->out, "role", "", "img");
        add_attribute(self->out, "aria-label", "", self->label);
    }
    self->opened_end = g_string_append_c(self->out, '>')->len;
}

static void end_element(GMarkupParseContext *context, const char *element, void *data,
                        GError **error)
{
    (void)context, (void)error;
    copier *self = data;
    if (self->skipped_depth > 0)
        self->skipped_depth--;
    else if (self->out->len == self->opened_end && g_str_equal(element, "g"))
        g_string_truncate(self->out, self->opened_at);
    else
        g_string_append_printf(self->out, "</%s>", element);
}

static void copy_text(GMarkupParseContext *context, const char *text, gsize length, void *data,
                      GError **error)
{
    (void)error;
    copier *self = data;
    const char *element = g_markup_parse_context_get_element(context);
    if (!g_str_equal(element, "text") && !g_str_equal(element, "tspan"))
        return;
    g_autofree char *escaped = g_markup_escape_text(text, (gssize)length);
    g_string_append(self->out, escaped);
}

char *svg_for_page(const char *svg, const char *prefix, const char *label)
{
    static const GMarkupParser parser = {start_element, end_element, copy_text};
    copier self = {g_string_new(NULL), prefix, label};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &self, NULL);
    bool parsed = g_markup_parse_context_parse(context, svg, -1, NULL) &&
                  g_markup_parse_context_end_parse(context, NULL);
    return g_string_free(self.out, !parsed);
}
