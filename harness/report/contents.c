#include "report/contents.h"

#include "measure/store.h"
#include "report/sections.h"

#define VERIFICATION_FILE "verify.json"
#define COMPARISON_FILE "compare.json"
#define ADVICE_FILE "advice.json"
#define NEWEST_FORMAT 1

static gboolean add_stored(json_t *array, const char *folder, const char *name,
                           const char *version_key, GError **error)
{
    if (!file_exists(folder, name))
        return TRUE;
    g_autoptr(json_t) stored = read_json(folder, name, error);
    if (!stored)
        return FALSE;
    double version = number_member(stored, version_key);
    if (isnan(version))
        return fail(error, EXIT_BAD_INPUT, "%s/%s has no format version, so it is not poolbench's",
                    folder, name);
    if (version > NEWEST_FORMAT)
        return fail(error, EXIT_BAD_INPUT,
                    "%s/%s has format version %g, and this poolbench reads version %d", folder,
                    name, version, NEWEST_FORMAT);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_equal(json_array_get(array, i), stored))
            return TRUE;
    json_array_append(array, stored);
    return TRUE;
}

gboolean contents_add_checks(contents *self, const char *folder, GError **error)
{
    return add_stored(self->verifications, folder, VERIFICATION_FILE, "format", error) &&
           add_stored(self->comparisons, folder, COMPARISON_FILE, "format_version", error) &&
           add_stored(self->advice, folder, ADVICE_FILE, "format_version", error);
}

static gboolean add_folder(contents *self, const char *folder, GPtrArray *with_runs, GError **error)
{
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail(error, EXIT_BAD_INPUT, "there is no folder '%s'", folder);
    if (store_holds_run(folder))
        g_ptr_array_add(with_runs, (char *)folder);
    else if (!file_exists(folder, VERIFICATION_FILE) && !file_exists(folder, COMPARISON_FILE) &&
             !file_exists(folder, ADVICE_FILE))
        return fail(error, EXIT_BAD_INPUT,
                    "the folder '%s' holds no results of 'run', 'verify', 'compare' or 'advise'",
                    folder);
    return contents_add_checks(self, folder, error);
}

contents *contents_load(const char *const *folders, GError **error)
{
    g_autoptr(contents) self = g_new(contents, 1);
    *self = (contents){NULL, json_array(), json_array(), json_array()};
    g_autoptr(GPtrArray) with_runs = g_ptr_array_new();
    for (; *folders; folders++)
        if (!add_folder(self, *folders, with_runs, error))
            return NULL;
    g_ptr_array_add(with_runs, NULL);
    self->runs = store_load_all((const char *const *)with_runs->pdata, error);
    return self->runs ? g_steal_pointer(&self) : NULL;
}

void contents_free(contents *self)
{
    g_clear_pointer(&self->runs, g_ptr_array_unref);
    json_decref(self->verifications);
    json_decref(self->comparisons);
    json_decref(self->advice);
    g_free(self);
}

page *contents_present(const contents *self, unsigned most_workloads, const char *folder,
                       GError **error)
{
    g_autoptr(page) out = page_new();
    if (self->runs->len > 0 && !present_runs(out, self->runs, most_workloads, folder, error))
        return NULL;
    if (json_array_size(self->comparisons) > 0 && json_array_size(self->verifications) > 0)
        page_title(out, "Comparison and verification", NULL);
    for (size_t i = 0; i < json_array_size(self->comparisons); i++)
        present_comparison(out, json_array_get(self->comparisons, i));
    for (size_t i = 0; i < json_array_size(self->advice); i++)
        present_advice(out, json_array_get(self->advice, i));
    if (json_array_size(self->verifications) > 0)
        present_verification(out, self->verifications);
    return g_steal_pointer(&out);
}
