#ifndef PB_TESTS_FUZZ_OPTIONS_H
#define PB_TESTS_FUZZ_OPTIONS_H

#include <poolbench/options.h>

/* A table with every type of option. */
extern const pb_option sample_table[];

/* Aborts unless the text is refused with a cause, or reads back the same once written. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
