/* cmocka, for tests of the harness: include it last. It keeps cmocka's print_error apart from the
 * one in support/error.h. `fail` is cmocka's from here on. */
#ifndef HARNESS_TESTS_UNIT_H
#define HARNESS_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#define print_error cmocka_print_error
#include <cmocka.h>
#undef print_error

#undef fail_msg
#define fail_msg(...) (print_message(__VA_ARGS__), print_message("\n"), fail())

#endif
