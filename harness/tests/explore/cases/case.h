/* A case is a small program, with what `explore` must say of it. */
#ifndef HARNESS_TESTS_EXPLORE_CASES_CASE_H
#define HARNESS_TESTS_EXPLORE_CASES_CASE_H

#include "verify/scenario.h"

#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct test_case {
    scenario scene;
    const char *expected; /* a regular expression for the output */
} test_case;

#define CASE(name, expected)                                                                       \
    static void name(void);                                                                        \
    static const test_case case_##name = {{#name, "", name, SCENARIO_SMALL}, expected};            \
    __attribute__((used, section("cases"))) static const test_case *const listed_##name =          \
        &case_##name;                                                                              \
    static void name(void)

#define PASSES "^pass$"

/* For a case that shows that something can happen, by an assertion that it cannot. */
#define CAN_HAPPEN "^crash: .* fails the assertion `!happened`"
static inline void never(bool happened) { assert(!happened); }

/* Runs the two in threads of their own, and joins them. */
void race(void (*first)(void), void (*second)(void));

/* The text after the name on the command line. */
extern const char *case_argument;

/* Notes that a schedule ended in this way. The stand-in prints each different text once. */
void case_outcome(const char *text);

#endif
