#include "fuzz_options.h"

#include <stdlib.h>
#include <string.h>

const pb_option sample_table[] = {
    {"tasks", PB_OPTION_INTEGER, 1, 1e12, "100", .words = "all"},
    {"grain", PB_OPTION_DURATION, 0, 1e12, "1us"},
    {"share", PB_OPTION_REAL, -1, 1, "0.5"},
    {"mix", PB_OPTION_CHOICE, .initial = "even", .words = "even|uneven"},
    {"file", PB_OPTION_TEXT},
    {NULL},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char text[256] = {0}, once[512], twice[512];
    memcpy(text, data, size < sizeof text ? size : sizeof text - 1);
    pb_value first[PB_MAX_OPTIONS], second[PB_MAX_OPTIONS];
    if (pb_options_parse(sample_table, text, first) != PB_OK) {
        if (!*pb_last_error())
            abort();
        return 0;
    }
    pb_options_format(sample_table, first, false, once, sizeof once);
    if (pb_options_parse(sample_table, once, second) != PB_OK)
        abort();
    pb_options_format(sample_table, second, false, twice, sizeof twice);
    for (size_t row = 0; sample_table[row].name; row++) {
        if (first[row].integer != second[row].integer || first[row].real != second[row].real ||
            strcmp(once, twice) != 0)
            abort();
    }
    return 0;
}
