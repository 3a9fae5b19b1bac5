/* Any text as a LIST or a number gives a value in range, or an error and nothing else. */
#include "measure/selection.h"
#include "support/arguments.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_outcome(bool succeeded, GError **error)
{
    g_assert_true(succeeded == (*error == NULL));
    g_clear_error(error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    GError *error = NULL;
    g_autoptr(GArray) workers = select_workers(text, &error);
    check_outcome(workers != NULL, &error);
    for (unsigned i = 0; workers && i < workers->len; i++)
        g_assert_cmpuint(g_array_index(workers, unsigned, i) - 1, <, PB_MAX_WORKERS);

    g_autoptr(GPtrArray) pools = select_pools(text, NULL, &error);
    check_outcome(pools && pools->len > 0, &error);
    g_autoptr(GPtrArray) workloads = select_workloads(text, &error);
    check_outcome(workloads && workloads->len > 0, &error);

    shard part;
    check_outcome(parse_shard(text, &part, &error) && part.index - 1 < part.count, &error);
    double seconds;
    check_outcome(parse_seconds("", text, &seconds, &error) && seconds > 0, &error);
    return 0;
}
