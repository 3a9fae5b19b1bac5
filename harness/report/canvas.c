#include "report/canvas.h"

#include "measure/status.h"
#include "report/quantity.h"
#include "support/escape.h"

#include <math.h>

#define TICK_SPACING 64

void canvas_text(canvas *self, double x, double y, alignment align, lettering font, const char *ink,
                 const char *text)
{
    static const char *const aligns[] = {"left", "center", "right"};
    static const char *const fonts[] = {"text_font", "small_font", "bold_font", "title_font"};
    if (!*text)
        return;
    g_autofree char *literal = escape_gnuplot(text);
    g_string_append_printf(self->script,
                           "set label %s at screen across(%ld), down(%ld) %s front font %s "
                           "textcolor rgb %s\n",
                           literal, lround(x), lround(y), aligns[align], fonts[font], ink);
}

const char *failure_ink(const char *failure)
{
    cell_status status;
    bool harmless = cell_status_parse(failure, &status) &&
                    (status == CELL_UNSUPPORTED || status == CELL_PENDING);
    return harmless ? "muted_ink" : "alarm_ink";
}

void canvas_marker(canvas *self, double x, double y, const char *series)
{
    guint look = names_number(self->looks, series);
    g_string_append_printf(self->script,
                           "set label \"\" at screen across(%ld), down(%ld) front point pointtype "
                           "marker(%u) pointsize symbol_size linecolor rgb colour(%u)\n",
                           lround(x), lround(y), look, look);
}

double canvas_lines(canvas *self, double x, double top, alignment align, lettering font,
                    const char *ink, char **lines)
{
    double step = font == TITLE ? LINE_HEIGHT + 5 : LINE_HEIGHT, height = 0;
    for (; *lines; lines++) {
        canvas_text(self, x, top + height + step / 2, align, font, ink, *lines);
        height += step;
    }
    return height;
}

void canvas_paragraph(canvas *self, lettering font, const char *ink, const char *text)
{
    g_auto(GStrv) lines = lettering_wrap(text, font, self->width - 2 * CANVAS_MARGIN);
    self->y += canvas_lines(self, CANVAS_MARGIN, self->y, LEFT, font, ink, lines);
}

void canvas_begin(canvas *self, double width)
{
    self->width = ceil(fmax(width, CANVAS_WIDTH));
    self->y = CANVAS_MARGIN - 2;
    canvas_paragraph(self, TITLE, "ink", self->chart->spec.title);
    canvas_paragraph(self, SMALL, "muted_ink", self->chart->spec.subtitle);
    self->y += 10;
}

static void add_tick(canvas *self, char name, const tick *mark)
{
    g_autoptr(GString) format = g_string_new(mark->label); /* gnuplot reads it as printf would */
    g_string_replace(format, "%", "%%", 0);
    g_autofree char *literal = escape_gnuplot(format->str);
    g_string_append_printf(self->script, "set %ctics add (%s %s)\n", name, literal,
                           plain_number(mark->at).text);
}

void canvas_axis(canvas *self, char name, const axis *range, const GArray *ticks)
{
    if (range->log)
        g_string_append_printf(self->script, "set logscale %c\n", name);
    g_string_append_printf(self->script, "set %crange [%s:%s]\nset %ctics ()\n", name,
                           plain_number(range->min).text, plain_number(range->max).text, name);
    double taken = 0;
    for (guint i = 0; i < ticks->len; i++) {
        const tick *mark = &g_array_index(ticks, tick, i);
        double x = self->left + axis_position(range, mark->at) * (self->right - self->left);
        double half = lettering_width(mark->label, SMALL) / 2;
        if (name == 'x' && (x - half < taken || x + half > self->width))
            continue;
        taken = x + half + 6;
        add_tick(self, name, mark);
    }
}

void canvas_pixel_axis(canvas *self, char name)
{
    g_string_append_printf(self->script, "set %crange [%ld:%ld]\nunset %ctics\n", name,
                           lround(name == 'x' ? self->left : self->bottom),
                           lround(name == 'x' ? self->right : self->top), name);
}

void canvas_bottom_axis(canvas *self, const axis *range, const GArray *ticks)
{
    g_autoptr(GArray) chosen =
        axis_ticks(range, (int)((self->right - self->left) / TICK_SPACING) + 1);
    canvas_axis(self, 'x', range, ticks ? ticks : chosen);
    double middle = (self->left + self->right) / 2;
    g_autofree char *title = axis_title(range);
    g_auto(GStrv) lines =
        lettering_wrap(title, SMALL, 2 * (fmin(middle, self->width - middle) - 4));
    self->y = self->bottom + 26;
    self->y += canvas_lines(self, middle, self->y, CENTRE, SMALL, "muted_ink", lines);
}

static void add_text_column(GString *data, const char *text)
{
    g_autofree char *field = escape_spreadsheet(text ? text : "");
    g_string_append_printf(data, "\t%s", g_strdelimit(field, "\t\r\n", ' '));
}

void canvas_datum(canvas *self, const chart_point *point, const axis *range, double place_1,
                  double place_2)
{
    double numbers[] = {point->x, point->value, point->low, point->high, place_1, place_2};
    if (range) {
        numbers[2] = fmax(point->low, range->min);
        numbers[3] = fmin(point->high, range->max);
    }
    if (point->failure)
        numbers[1] = numbers[2] = numbers[3] = NAN;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        g_string_append_printf(self->data, "%s\t", plain_number(numbers[i]).text);
    g_string_append_printf(self->data, "%u", names_number(self->looks, point->series));
    add_text_column(self->data, point->series);
    add_text_column(self->data, point->row);
    add_text_column(self->data, point->failure ? point->failure : point->note);
    g_string_append_c(self->data, '\n');
}

static void lay_out(canvas *self)
{
    static void (*const layouts[])(canvas *) = {
        [CHART_BARS] = lay_out_rows,         [CHART_RATIOS] = lay_out_rows,
        [CHART_LINES] = lay_out_plane,       [CHART_SCATTER] = lay_out_plane,
        [CHART_HEAT_MAP] = lay_out_heat_map, [CHART_TIMELINE] = lay_out_timeline};
    if (self->chart->points->len > 0) {
        layouts[self->chart->spec.kind](self);
        return;
    }
    canvas_begin(self, CANVAS_WIDTH);
    canvas_paragraph(self, TEXT, "muted_ink", "Nothing was measured.");
    self->right = self->width;
    self->bottom = self->y;
    g_string_append(self->script, "unset border\n");
    canvas_pixel_axis(self, 'x');
    canvas_pixel_axis(self, 'y');
}

void canvas_render(const chart *from, names *looks, const char *name, GString *script,
                   GString *data)
{
    g_autoptr(GString) body = g_string_new(NULL);
    canvas self = {from, looks, body, data};
    g_string_append(data, "# x\tvalue\tlow\thigh\tplace\tplace\tlook\tseries\trow\tnote\n");
    lay_out(&self);
    g_string_append_printf(
        script,
        "# In this folder, \"gnuplot %s.gp\" draws the SVG from %s.dat.\n"
        "# Put -e \"format='png'\" or -e \"format='pdf'\" first for those. The look is in style/.\n"
        "name = \"%s\"\nwidth = %ld\nheight = %ld\nload \"style/begin.gp\"\n\n"
        "set lmargin at screen across(%ld)\nset rmargin at screen across(%ld)\n"
        "set tmargin at screen down(%ld)\nset bmargin at screen down(%ld)\n%s\n",
        name, name, name, lround(self.width), lround(self.y + CANVAS_MARGIN), lround(self.left),
        lround(self.right), lround(self.top), lround(self.bottom), body->str);
    if (self.plot)
        g_string_append_printf(script, "load \"style/%s.gp\"\n", self.plot);
    else
        g_string_append(script, "plot NaN\n");
    g_string_append(script, "unset output\n");
}
