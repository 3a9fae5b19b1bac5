#include "report/page.h"

#include "report/quantity.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/terminal.h"

typedef struct finding {
    tone kind;
    char *topic, *text;
} finding;

struct page {
    char *title, *subtitle;
    GString *contents, *body;
    GArray *findings;
    GPtrArray *charts;
    GArray *chart_offsets; /* where in `body` each belongs */
    names *looks;
    unsigned sections;
};

static const char *const tone_classes[] = {"plain", "good", "warning", "bad"};

static void finding_clear(finding *self)
{
    g_free(self->topic);
    g_free(self->text);
}

page *page_new(void)
{
    page *self = g_new0(page, 1);
    self->contents = g_string_new(NULL);
    self->body = g_string_new(NULL);
    self->findings = g_array_new(FALSE, FALSE, sizeof(finding));
    g_array_set_clear_func(self->findings, (GDestroyNotify)finding_clear);
    self->charts = chart_array_new();
    self->chart_offsets = g_array_new(FALSE, FALSE, sizeof(gsize));
    self->looks = names_new();
    return self;
}

void page_free(page *self)
{
    g_free(self->title);
    g_free(self->subtitle);
    g_string_free(self->contents, TRUE);
    g_string_free(self->body, TRUE);
    g_array_unref(self->findings);
    g_ptr_array_unref(self->charts);
    g_array_unref(self->chart_offsets);
    names_free(self->looks);
    g_free(self);
}

G_GNUC_PRINTF(2, 0) static void add_html_list(GString *out, const char *format, va_list arguments)
{
    g_autofree char *html = g_markup_vprintf_escaped(format, arguments);
    g_string_append(out, html);
}

G_GNUC_PRINTF(2, 3) static void add_html(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_html_list(out, format, arguments);
    va_end(arguments);
}

void page_html(page *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_html_list(self->body, format, arguments);
    va_end(arguments);
}

void page_title(page *self, const char *title, const char *subtitle)
{
    if (!self->title)
        self->title = g_strdup(title);
    if (!self->subtitle)
        self->subtitle = g_strdup(subtitle);
}

void page_meet_pool(page *self, const char *pool) { names_number(self->looks, pool); }

void page_finding(page *self, tone kind, const char *topic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    finding added = {kind, g_strdup(topic), g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    guint place = self->findings->len; /* the worst first */
    while (place > 0 && g_array_index(self->findings, finding, place - 1).kind < kind)
        place--;
    g_array_insert_val(self->findings, place, added);
}

void page_print_findings(const page *self)
{
    for (guint i = 0; i < self->findings->len; i++) {
        const finding *next = &g_array_index(self->findings, finding, i);
        print_wrapped(0, "%s", next->topic);
        print_wrapped(2, "%s", next->text);
    }
}

void page_section(page *self, const char *heading)
{
    self->sections++;
    add_html(self->contents, "<a href=\"#section-%u\">%s</a>\n", self->sections, heading);
    page_html(self, "<h2 id=\"section-%u\">%s</h2>\n", self->sections, heading);
}

void page_chart(page *self, chart *added)
{
    g_ptr_array_add(self->charts, added);
    g_array_append_val(self->chart_offsets, self->body->len);
}

void page_table_begin(page *self, const char *id, const char *const *headings)
{
    page_html(self, "<div class=\"table\"><table id=\"%s\"><thead><tr>", id);
    for (; *headings; headings++) {
        bool number = **headings == '#';
        page_html(self, "<th scope=\"col\" class=\"%s\"><button>%s</button></th>",
                  number ? "number" : "text", *headings + number);
    }
    page_html(self, "</tr></thead><tbody>");
}

void page_row(page *self) { g_string_append(self->body, "\n<tr>"); }

void page_text_cell(page *self, tone kind, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    if (kind == TONE_PLAIN)
        g_string_append_printf(self->body, "<td>%s</td>", escaped);
    else
        g_string_append_printf(self->body, "<td class=\"%s\">%s</td>", tone_classes[kind], escaped);
}

void page_sorted_cell(page *self, double sort_by, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_string_append_printf(self->body, "<td data-value=\"%s\">%s</td>", plain_number(sort_by).text,
                           escaped);
}

void page_number_cell(page *self, double value, chart_unit unit)
{
    page_sorted_cell(self, value, quantity(value, unit).text);
}

void page_table_end(page *self) { page_html(self, "\n</tbody></table></div>\n"); }

static void add_figure(GString *out, const page *self, const drawing *drawn, guint index)
{
    const chart_spec *spec = &((const chart *)self->charts->pdata[index])->spec;
    const char *name = drawn->names->pdata[index], *svg = drawn->svgs->pdata[index];
    add_html(out, "<figure id=\"chart-%s\">", name);
    if (svg)
        g_string_append_printf(out, "<div>%s</div><figcaption>charts/%s.svg</figcaption>", svg,
                               name);
    else
        add_html(out, "<p>%s: not drawn. Its data is in charts/%s.dat.</p>", spec->title, name);
    g_string_append(out, "</figure>\n");
}

static void add_body(GString *out, const page *self, const drawing *drawn)
{
    const gsize *offsets = (const gsize *)(void *)self->chart_offsets->data;
    gsize copied = 0;
    for (guint i = 0; i < self->charts->len; i++) {
        g_string_append_len(out, self->body->str + copied, (gssize)(offsets[i] - copied));
        if (i == 0 || offsets[i] != copied)
            g_string_append(out, "<div class=\"charts\">\n");
        copied = offsets[i];
        add_figure(out, self, drawn, i);
        if (i + 1 == self->charts->len || offsets[i + 1] != copied)
            g_string_append(out, "</div>\n");
    }
    g_string_append(out, self->body->str + copied);
}

static gboolean add_asset(GString *out, const char *element, const char *name, GError **error)
{
    g_autofree char *path = runtime_path(name), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return FALSE;
    g_string_append_printf(out, "<%s>\n%s</%s>\n", element, text, element);
    return TRUE;
}

static void add_top(GString *out, const page *self)
{
    add_html(out,
             "</head>\n<body>\n<header>\n<p class=\"brand\">poolbench</p>\n<h1>%s</h1>\n"
             "<p class=\"muted\">%s</p>\n</header>\n",
             self->title, self->subtitle ? self->subtitle : "");
    g_string_append_printf(out,
                           "<nav>\n%s</nav>\n<main>\n<h2>Findings</h2>\n<ul id=\"findings\">\n",
                           self->contents->str);
    for (guint i = 0; i < self->findings->len; i++) {
        const finding *next = &g_array_index(self->findings, finding, i);
        add_html(out, "<li class=\"%s\"><strong>%s</strong> <span>%s</span></li>\n",
                 tone_classes[next->kind], next->topic, next->text);
    }
    g_string_append(out, "</ul>\n");
}

gboolean page_write(page *self, const char *folder, const draw_options *options, bool *complete,
                    GError **error)
{
    g_autoptr(drawing) drawn = draw_charts(self->charts, self->looks, folder, options, error);
    if (!drawn)
        return FALSE;
    if (drawn->problem) {
        page_finding(self, TONE_WARNING, "Charts are missing", "%s", drawn->problem);
        g_printerr("poolbench: charts are missing: %s\nNo result is lost; 'poolbench report' draws "
                   "them later.\n",
                   drawn->problem);
    }
    if (complete)
        *complete = !drawn->problem;

    g_autoptr(GString) out = g_string_new(NULL);
    add_html(out,
             "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<link rel=\"icon\" href=\"data:,\">\n<title>%s · poolbench</title>\n",
             self->title);
    if (!add_asset(out, "style", "page/report.css", error))
        return FALSE;
    add_top(out, self);
    add_body(out, self, drawn);
    g_string_append(out, "</main>\n<footer>Written by poolbench " POOLBENCH_VERSION "</footer>\n");
    if (!add_asset(out, "script", "page/report.js", error))
        return FALSE;
    g_string_append(out, "</body>\n</html>\n");
    g_autofree char *valid = g_utf8_make_valid(out->str, (gssize)out->len);
    return write_file(folder, "report.html", valid, -1, error);
}
