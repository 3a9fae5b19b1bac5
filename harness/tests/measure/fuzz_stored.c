/* Whatever is stored is refused with a message, or can be written and read back. The input is a
 * results.json, and after a NUL a journal. */
#include "measure/document.h"
#include "measure/journal.h"
#include "measure/spreadsheet.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    size_t length = strnlen(text, size), journal_start = MIN(length + 1, size);
    g_autoptr(json_t) document = json_loadb(text, length, 0, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(results) run = document_read(document, &error);
    if (!run || !journal_replay(run, text + journal_start, size - journal_start, &error)) {
        g_assert_cmpint(error->code, ==, EXIT_BAD_INPUT);
        return 0;
    }
    results_rank(run);
    g_autofree char *before = spreadsheet_of(run);
    g_free(results_missing_shards(run));

    g_autoptr(json_t) rewritten = document_of(run);
    g_autoptr(results) again = document_read(rewritten, &error);
    g_assert_no_error(error);
    results_rank(again);
    g_autofree char *after = spreadsheet_of(again);
    g_assert_cmpstr(before, ==, after);
    return 0;
}
