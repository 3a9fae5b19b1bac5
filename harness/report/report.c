#include "report/report.h"

#include "report/contents.h"

gboolean report_folder(const char *folder, GError **error)
{
    g_autoptr(contents) stored = contents_load((const char *const[]){folder, NULL}, error);
    g_autoptr(page) out =
        stored ? contents_present(stored, DEFAULT_MOST_WORKLOADS, folder, error) : NULL;
    return out && page_write(out, folder, &(draw_options){0}, NULL, error);
}
