#include "measure/store.h"

#include "measure/document.h"
#include "measure/spreadsheet.h"

#include <unistd.h>

#define RESULTS_FILE "results.json"
/* While it is there, it and the journal are the run, and any other file is older. */
#define CHECKPOINT_FILE "checkpoint.json"

bool store_holds_run(const char *folder)
{
    return file_exists(folder, CHECKPOINT_FILE) || file_exists(folder, RESULTS_FILE);
}

static char *timeline_file(const cell *observed)
{
    return g_strdup_printf("timelines/%u.json", observed->index);
}

/* ---- Saving ---- */

static gboolean save_timeline(const cell *observed, const char *folder, GError **error)
{
    g_autofree char *name = timeline_file(observed);
    g_autoptr(json_t) stored = sample_to_json(observed->timeline);
    g_autofree char *text = json_dumps(stored, JSON_COMPACT);
    return write_file(folder, name, text, -1, error);
}

static gboolean save_document(const results *run, const char *folder, const char *name,
                              GError **error)
{
    for (unsigned i = 0; i < run->cells->len; i++) {
        const cell *observed = run->cells->pdata[i];
        if (observed->timeline && !save_timeline(observed, folder, error))
            return FALSE;
    }
    g_autoptr(json_t) document = document_of(run);
    return write_json(folder, name, document, error);
}

gboolean store_save(const results *run, const char *folder, GError **error)
{
    g_autoptr(json_t) medians = document_of_medians(run);
    g_autofree char *spreadsheet = spreadsheet_of(run);
    return save_document(run, folder, RESULTS_FILE, error) &&
           write_file(folder, "results.csv", spreadsheet, -1, error) &&
           write_json(folder, "medians.json", medians, error);
}

static void remove_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    unlink(path);
}

journal *store_begin(const results *run, const char *folder, GError **error)
{
    if (!file_exists(folder, CHECKPOINT_FILE))
        remove_file(folder, JOURNAL_FILE); /* a stray one is not this run's */
    return save_document(run, folder, CHECKPOINT_FILE, error) ? journal_start(folder, error) : NULL;
}

gboolean store_end(const results *run, const char *folder, GError **error)
{
    if (!store_save(run, folder, error))
        return FALSE;
    remove_file(folder, CHECKPOINT_FILE);
    remove_file(folder, JOURNAL_FILE);
    return TRUE;
}

/* ---- Loading ---- */

static results *load_document(const char *folder, const char *name, GError **error)
{
    g_autoptr(json_t) document = read_json(folder, name, error);
    if (!document)
        return NULL;
    results *run = document_read(document, error);
    if (!run)
        g_prefix_error(error, "%s/%s: ", folder, name);
    return run;
}

static gboolean load_timeline(cell *observed, const char *folder, GError **error)
{
    g_autofree char *name = timeline_file(observed);
    if (!observed->observed || !file_exists(folder, name))
        return TRUE;
    g_autoptr(json_t) stored = read_json(folder, name, error);
    if (!stored)
        return FALSE;
    sample *taken = sample_from_json(stored);
    if (!taken)
        return fail(error, EXIT_BAD_INPUT, "%s/%s is damaged", folder, name);
    cell_add_observation(observed, taken);
    return TRUE;
}

static gboolean load_journal(results *run, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, JOURNAL_FILE, NULL), *text = NULL;
    gsize length;
    if (!file_exists(folder, JOURNAL_FILE))
        return TRUE;
    if (!g_file_get_contents(path, &text, &length, error))
        return FALSE;
    gboolean replayed = journal_replay(run, text, length, error);
    if (!replayed)
        g_prefix_error(error, "%s: ", path);
    return replayed;
}

static results *load_from(const char *folder, const char *name, GError **error)
{
    g_autoptr(results) run = load_document(folder, name, error);
    if (!run)
        return NULL;
    for (unsigned i = 0; run->timeline && i < run->cells->len; i++)
        if (!load_timeline(run->cells->pdata[i], folder, error))
            return NULL;
    if (g_str_equal(name, CHECKPOINT_FILE) && !load_journal(run, folder, error))
        return NULL;
    run->folder = g_strdup(folder);
    results_rank(run);
    return g_steal_pointer(&run);
}

results *store_load(const char *folder, GError **error)
{
    if (g_file_test(folder, G_FILE_TEST_IS_REGULAR)) {
        g_autofree char *parent = g_path_get_dirname(folder), *name = g_path_get_basename(folder);
        return load_from(parent, name, error);
    }
    if (store_holds_run(folder))
        return load_from(
            folder, file_exists(folder, CHECKPOINT_FILE) ? CHECKPOINT_FILE : RESULTS_FILE, error);
    fail(error, EXIT_BAD_INPUT,
         g_file_test(folder, G_FILE_TEST_IS_DIR) ? "the folder '%s' holds no run: no " RESULTS_FILE
                                                 : "there is no folder '%s'",
         folder);
    return NULL;
}
