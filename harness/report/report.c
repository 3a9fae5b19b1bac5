#include "report/report.h"

#include "report/sections.h"

gboolean report_folder(const char *folder, GError **error)
{
    g_autoptr(page) out = page_new();
    if (file_exists(folder, "compare.json")) {
        g_autoptr(json_t) comparison = read_json(folder, "compare.json", error);
        if (!comparison)
            return FALSE;
        present_comparison(out, comparison);
    }
    page_title(out, "Thread pool report", NULL);
    g_autofree char *problem = NULL;
    if (!page_write(out, folder, &(draw_options){0}, &problem, error))
        return FALSE;
    if (problem)
        g_printerr("poolbench: charts are missing: %s\n", problem);
    return TRUE;
}
