/* poolbench report */
#include "report/command.h"

#include "measure/store.h"
#include "report/contents.h"

typedef struct request {
    char *out, *formats, *style, *most;
    GPtrArray *folders; /* ending with NULL */
    draw_options drawing;
    unsigned most_workloads;
} request;

static void request_clear(request *self)
{
    g_free(self->out);
    g_free(self->formats);
    g_free(self->style);
    g_free(self->most);
    g_clear_pointer(&self->folders, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(request, request_clear)

static gboolean parse_formats(const char *list, draw_options *options, GError **error)
{
    static const char *const known[] = {"svg", "png", "pdf", NULL};
    g_autofree char *lower = g_ascii_strdown(list, -1);
    g_auto(GStrv) items = list_split("--formats", lower, error);
    for (char **item = items; item && *item; item++) {
        if (!g_strv_contains(known, *item))
            return fail_unknown(error, "format", *item, known);
        options->png |= g_str_equal(*item, "png");
        options->pdf |= g_str_equal(*item, "pdf");
    }
    return items != NULL;
}

/* The path of a file in a results folder stands for the folder. */
static char *folder_of(const char *path)
{
    static const char *const files[] = {"results.json", "verify.json", "compare.json",
                                        "advice.json", NULL};
    g_autofree char *name = g_path_get_basename(path);
    bool stored = g_strv_contains(files, name) && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    return stored ? g_path_get_dirname(path) : g_strdup(path);
}

static gboolean parse_request(request *self, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &self->out,
         "Where to write (default: the one DIR, or a new folder under results/)", "DIR"},
        {"formats", 0, 0, G_OPTION_ARG_STRING, &self->formats,
         "Also draw each chart as png, pdf or both", "LIST"},
        {"style", 0, 0, G_OPTION_ARG_FILENAME, &self->style,
         "Gnuplot scripts that replace those of the same name in charts/style", "DIR"},
        {"max-workloads", 0, 0, G_OPTION_ARG_STRING, &self->most,
         "How many workloads get charts (default: " G_STRINGIFY(DEFAULT_MOST_WORKLOADS) ")", "N"},
        {NULL}};
    g_autoptr(GOptionContext) context = g_option_context_new("DIR...");
    g_option_context_set_summary(
        context,
        "Writes report.html and charts/ from the results of run, verify, compare and advise.\n"
        "Shards are merged, an unfinished run shows what it has, and several runs give a "
        "trend.");
    g_option_context_set_description(
        context, "Examples:\n"
                 "  poolbench report results/monday --formats png,pdf\n"
                 "  poolbench report shard-* --out merged\n"
                 "  poolbench report results/monday results/friday --out trend\n");
    if (!arguments_parse(context, (const GOptionEntry *const[]){entries, NULL}, G_MAXINT, &argc,
                         &argv, error))
        return FALSE;
    if (argc < 2)
        return fail(error, EXIT_BAD_INPUT,
                    "report needs a results folder: poolbench report DIR...");
    self->folders = g_ptr_array_new_with_free_func(g_free);
    for (int i = 1; i < argc; i++)
        g_ptr_array_add(self->folders, folder_of(argv[i]));
    g_ptr_array_add(self->folders, NULL);
    if (self->style && !g_file_test(self->style, G_FILE_TEST_IS_DIR))
        return fail(error, EXIT_BAD_INPUT, "--style: there is no folder '%s'", self->style);
    self->drawing.style = self->style;
    return (!self->formats || parse_formats(self->formats, &self->drawing, error)) &&
           (!self->most || parse_count("--max-workloads", self->most, 1, MOST_CELLS,
                                       &self->most_workloads, error));
}

static bool cell_continues(const cell *later, const cell *earlier)
{
    if (earlier->status != CELL_OK)
        return earlier->status == CELL_PENDING || earlier->status == later->status;
    if (later->samples->len < earlier->samples->len)
        return false;
    for (guint i = 0; i < earlier->samples->len; i++)
        if (((sample *)later->samples->pdata[i])->wall_ns !=
            ((sample *)earlier->samples->pdata[i])->wall_ns)
            return false;
    return true;
}

/* Whether `later` holds all that `earlier` measured, so that to replace it loses nothing. */
static bool run_continues(const results *later, const results *earlier)
{
    guint found = 0;
    for (guint i = 0; i < later->cells->len && found < earlier->cells->len; i++) {
        const cell *ours = later->cells->pdata[i], *theirs = earlier->cells->pdata[found];
        found += ours->index == theirs->index && cell_continues(ours, theirs);
    }
    return g_str_equal(later->plan_id, earlier->plan_id) && found == earlier->cells->len;
}

static bool same_folder(const char *a, const char *b)
{
    g_autofree char *left = realpath(a, NULL), *right = realpath(b, NULL);
    return left && g_strcmp0(left, right) == 0;
}

/* A shard that was asked for stays a shard, so that the same folders can be merged again. */
static bool may_replace(const results *there, const results *run, const char *const *folders)
{
    for (; *folders && there->shards->len == 1 && run->shards->len > 1; folders++)
        if (same_folder(*folders, there->folder))
            return false;
    return run_continues(run, there);
}

/* Gives a merged or an unfinished run its results.json and results.csv. */
static gboolean save_run(const results *run, const char *const *folders, const char *out,
                         GError **error)
{
    if (!folders[1] && same_folder(folders[0], out) && results_samples_left(run) == 0 &&
        file_exists(out, "results.json"))
        return TRUE;
    g_autoptr(results) there = store_load(out, NULL);
    if (!store_holds_run(out) || (there && may_replace(there, run, folders)))
        return store_save(run, out, error);
    g_print("%s holds another run, whose results are left as they are.\n", out);
    return TRUE;
}

static gboolean report(const request *asked, bool *complete, GError **error)
{
    const char *const *folders = (const char *const *)asked->folders->pdata;
    g_autoptr(contents) stored = contents_load(folders, error);
    if (!stored)
        return FALSE;
    const char *wanted = asked->out || folders[1] ? asked->out : folders[0];
    g_autofree char *folder = output_folder(wanted, "report", error);
    if (!folder && !asked->out)
        g_prefix_error(error, "give --out DIR to write the report elsewhere: ");
    if (!folder || !lock_folder(folder, error) || !contents_add_checks(stored, folder, error))
        return FALSE;
    if (stored->runs->len == 1 && !save_run(stored->runs->pdata[0], folders, folder, error))
        return FALSE;
    g_autoptr(page) out = contents_present(stored, asked->most_workloads, folder, error);
    if (!out)
        return FALSE;
    page_print_findings(out);
    if (!page_write(out, folder, &asked->drawing, complete, error))
        return FALSE;
    g_autofree char *path = g_build_filename(folder, "report.html", NULL);
    g_print("\nReport: %s\n", path);
    return TRUE;
}

exit_status report_command(int argc, char **argv)
{
    g_auto(request) asked = {.most_workloads = DEFAULT_MOST_WORKLOADS};
    g_autoptr(GError) error = NULL;
    bool complete = false;
    if (!parse_request(&asked, argc, argv, &error) || !report(&asked, &complete, &error))
        return print_error(error);
    return complete ? EXIT_OK : EXIT_UNCHECKED;
}
