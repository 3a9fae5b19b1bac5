/* A libFuzzer target for the reader of suite files. */
#include "suite/definition.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_utf8_make_valid((const char *)data, (gssize)size);
    g_autoptr(GError) error = NULL;
    g_autoptr(definition) suite = definition_parse(text, &error);
    if (!suite == !error)
        g_error("a suite file must give either a definition or an error");
    return 0;
}
