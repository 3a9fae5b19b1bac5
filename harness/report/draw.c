#include "report/draw.h"

#include "report/canvas.h"
#include "report/file_names.h"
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
    const char *trailer; /* gnuplot does not notice a full disk, so look for the end of the file */
} format;

static const format formats[] = {{"svg", "</svg>"}, {"png", "IEND"}, {"pdf", "%%EOF"}};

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

static gboolean write_sources(const chart *from, names *looks, const char *folder, const char *name,
                              GError **error)
{
    g_autoptr(GString) script = g_string_new(NULL), data = g_string_new(NULL);
    canvas_render(from, looks, name, script, data);
    g_autofree char *script_name = g_strconcat(name, ".gp", NULL);
    g_autofree char *data_name = g_strconcat(name, ".dat", NULL);
    return write_file(folder, data_name, data->str, -1, error) &&
           write_file(folder, script_name, script->str, -1, error);
}

/* One gnuplot draws them all, since it takes longer to start than to draw. Returns its problem. */
static char *run_gnuplot(const GPtrArray *chart_names, const char *folder, const format *kind,
                         const char *suffix)
{
    g_autoptr(GString) input = g_string_new(NULL);
    g_string_printf(input, "format = '%s'\nsuffix = '%s'\n", kind->extension, suffix);
    for (guint i = 0; i < chart_names->len; i++)
        g_string_append_printf(input, "load '%s.gp'\n", (char *)chart_names->pdata[i]);
    child_spec spec = {.argv = (const char *const[]){"gnuplot", "--default-settings", NULL},
                       .environment = (const char *const[]){"LC_ALL=C", NULL},
                       .directory = folder,
                       .input = input->str,
                       .limit_seconds = SECONDS_TO_START + chart_names->len};
    g_autoptr(GError) error = NULL;
    g_autoptr(child_result) result = child_run(&spec, &error);
    if (!result)
        return g_strdup_printf("%s. Install gnuplot (on Debian, gnuplot-nox)", error->message);
    if (child_succeeded(result))
        return NULL;
    g_autofree char *end = child_end_text(result);
    return g_strdup_printf("gnuplot %s: %s", end, g_strstrip(result->err->str));
}

/* Gives a finished file its real name, and returns its contents. */
static char *collect(const char *folder, const char *name, const format *kind, const char *suffix)
{
    g_autofree char *path = g_strdup_printf("%s/%s.%s", folder, name, kind->extension);
    g_autofree char *draft = g_strconcat(path, suffix, NULL), *contents = NULL;
    gsize size = 0;
    if (g_file_get_contents(draft, &contents, &size, NULL) && size > TRAILER_BYTES &&
        memmem(contents + size - TRAILER_BYTES, TRAILER_BYTES, kind->trailer,
               strlen(kind->trailer)) &&
        g_rename(draft, path) == 0)
        return g_steal_pointer(&contents);
    g_unlink(draft);
    return NULL;
}

static void draw_format(drawing *self, const char *folder, const format *kind)
{
    g_autofree char *suffix = g_strdup_printf(".%d.part", getpid());
    self->problem = run_gnuplot(self->names, folder, kind, suffix);
    for (guint i = 0; i < self->names->len; i++) {
        const char *name = self->names->pdata[i];
        g_autofree char *contents = collect(folder, name, kind, suffix);
        if (!contents && !self->problem)
            self->problem = g_strdup_printf("gnuplot did not finish %s.%s. Is the disk full?", name,
                                            kind->extension);
        if (kind == formats)
            self->svgs->pdata[i] = g_steal_pointer(&contents);
    }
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
            draw_format(self, into, &formats[i]);
    return g_steal_pointer(&self);
}
