#include "report/draw.h"

#include "report/canvas.h"
#include "report/file_names.h"
#include "report/svg.h"
#include "support/child.h"
#include "support/files.h"
#include "support/paths.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define TRAILER_BYTES 16
#define SECONDS_TO_START 120 /* on a new machine, PNG waits for the font cache */

typedef struct format {
    const char *extension;
    /* Gnuplot exits 0 when it could not write a file to its end, so we look for that end. */
    const char *trailer;
    const char *other_cause; /* than a full disk */
} format;

static const format formats[] = {
    {"svg", "</svg>", ""},
    {"png", "IEND\xae\x42\x60\x82", ""},
    {"pdf", "%%EOF",
     ", or does no installed font have one of its letters"}, /* as with cairo 1.18.6 */
};

void drawing_free(drawing *self)
{
    g_ptr_array_unref(self->names);
    g_ptr_array_unref(self->svgs);
    g_free(self->problem);
    g_free(self);
}

static gboolean copy_style(const char *from, const char *to, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(from, 0, error);
    if (!listing)
        return FALSE;
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(from, name, NULL), *text = NULL;
        if (g_str_has_suffix(name, ".gp") && !(g_file_get_contents(path, &text, NULL, error) &&
                                               write_file(to, name, text, -1, error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_style(const char *folder, const draw_options *options, GError **error)
{
    g_autofree char *ours = runtime_path("charts");
    g_autofree char *copy = g_build_filename(folder, "style", NULL);
    g_autoptr(GFile) given = options->style ? g_file_new_for_path(options->style) : NULL;
    g_autoptr(GFile) target = g_file_new_for_path(copy);
    if (given && g_file_equal(given, target))
        return TRUE; /* edited in place */
    return copy_style(ours, copy, error) && (!given || copy_style(options->style, copy, error));
}

static bool shows_any(const chart *from, const names *series)
{
    for (guint i = 0; i < from->points->len; i++)
        if (g_hash_table_contains(series->numbers, point_at(from, i)->series))
            return true;
    return false;
}

static char *picture_path(const char *folder, const char *name, const format *kind)
{
    return g_strdup_printf("%s/%s.%s", folder, name, kind->extension);
}

/* A picture of the earlier source would pass for one of the new, so it goes. */
static gboolean write_source(const char *folder, const char *name, const char *ending,
                             const char *text, GError **error)
{
    g_autofree char *file = g_strconcat(name, ending, NULL);
    g_autofree char *path = g_build_filename(folder, file, NULL), *earlier = NULL;
    if (g_file_get_contents(path, &earlier, NULL, NULL) && g_str_equal(earlier, text))
        return TRUE;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *picture = picture_path(folder, name, &formats[i]);
        g_unlink(picture);
    }
    return write_file(folder, file, text, -1, error);
}

static gboolean write_sources(const chart *from, names *looks, const char *folder, const char *name,
                              GError **error)
{
    g_autoptr(GString) script = g_string_new(NULL), data = g_string_new(NULL);
    canvas_render(from, looks, name, script, data);
    return write_source(folder, name, ".dat", data->str, error) &&
           write_source(folder, name, ".gp", script->str, error);
}

/* One gnuplot draws them all, since it takes longer to start than to draw. Returns its problem. */
static char *run_gnuplot(const GPtrArray *chart_names, const char *folder, const format *kind,
                         const char *suffix)
{
    g_autofree char *program = g_find_program_in_path("gnuplot");
    if (!program)
        return g_strdup("gnuplot was not found. Install gnuplot (on Debian, gnuplot-nox)");
    g_autoptr(GString) input = g_string_new(NULL);
    g_string_printf(input, "format = '%s'\nsuffix = '%s'\n", kind->extension, suffix);
    for (guint i = 0; i < chart_names->len; i++)
        g_string_append_printf(input, "load '%s.gp'\n", (char *)chart_names->pdata[i]);
    child_spec spec = {.argv = (const char *const[]){program, "--default-settings", NULL},
                       .environment = (const char *const[]){"LC_ALL=C", NULL},
                       .directory = folder,
                       .input = input->str,
                       .limit_seconds = SECONDS_TO_START + chart_names->len};
    g_autoptr(GError) error = NULL;
    g_autoptr(child_result) result = child_run(&spec, &error);
    if (!result)
        return g_strdup_printf("gnuplot could not be started: %s", error->message);
    if (child_succeeded(result))
        return NULL;
    g_autofree char *end = child_end_text(result);
    return g_strdup_printf("gnuplot %s: %s", end, g_strstrip(result->err->str));
}

static bool is_whole(const char *contents, size_t size, const format *kind)
{
    return size > TRAILER_BYTES && memmem(contents + size - TRAILER_BYTES, TRAILER_BYTES,
                                          kind->trailer, strlen(kind->trailer));
}

/* Gives a finished picture its real name, and removes any other. */
static bool collect(drawing *self, const GPtrArray *charts, guint index, const char *folder,
                    const format *kind, const char *suffix)
{
    g_autofree char *path = picture_path(folder, self->names->pdata[index], kind);
    g_autofree char *draft = g_strconcat(path, suffix, NULL), *contents = NULL;
    gsize size = 0;
    bool whole =
        g_file_get_contents(draft, &contents, &size, NULL) && is_whole(contents, size, kind);
    if (whole && kind == formats) {
        g_autofree char *prefix = g_strdup_printf("c%u-", index);
        const chart *shown = charts->pdata[index];
        self->svgs->pdata[index] = svg_for_page(contents, prefix, shown->spec.title);
        whole = self->svgs->pdata[index] != NULL;
    }
    if (whole && g_rename(draft, path) == 0)
        return true;
    g_unlink(draft);
    return false;
}

static void draw_format(drawing *self, const GPtrArray *charts, const char *folder,
                        const format *kind)
{
    g_autofree char *suffix = g_strdup_printf(".%d.part", getpid());
    self->problem = run_gnuplot(self->names, folder, kind, suffix);
    for (guint i = 0; i < self->names->len; i++)
        if (!collect(self, charts, i, folder, kind, suffix) && !self->problem)
            self->problem =
                g_strdup_printf("gnuplot did not finish %s.%s. Is the disk full%s?",
                                (char *)self->names->pdata[i], kind->extension, kind->other_cause);
}

drawing *draw_charts(const GPtrArray *charts, names *looks, const char *folder,
                     const draw_options *options, GError **error)
{
    g_autoptr(drawing) self = g_new0(drawing, 1);
    self->names = g_ptr_array_new_with_free_func(g_free);
    self->svgs = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(self->svgs, (int)charts->len);
    if (charts->len == 0)
        return g_steal_pointer(&self);

    g_autofree char *into = g_build_filename(folder, "charts", NULL);
    if (!write_style(into, options, error))
        return NULL;
    g_autoptr(file_names) files = file_names_new();
    g_autoptr(names) other_looks = names_new();
    for (guint i = 0; i < charts->len; i++) {
        const chart *next = charts->pdata[i];
        g_ptr_array_add(self->names, file_names_claim(files, next->spec.name));
        if (!write_sources(next, shows_any(next, looks) ? looks : other_looks, into,
                           self->names->pdata[i], error))
            return NULL;
    }
    bool wanted[] = {true, options->png, options->pdf};
    for (size_t i = 0; i < G_N_ELEMENTS(formats) && !self->problem; i++)
        if (wanted[i])
            draw_format(self, charts, into, &formats[i]);
    return g_steal_pointer(&self);
}
