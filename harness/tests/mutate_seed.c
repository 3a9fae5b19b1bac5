/* Runs a fuzz target on its seed files and on seeded mutations of them, with no fuzzer. */
#include <glib.h>
#include <stdint.h>

#include "tests/unit.h"

enum { MUTANTS = 400, MOST_EDITS = 3 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Half of the edits change a digit, which keeps the syntax whole and so reaches deeper. */
static void edit(GString *text, GRand *random)
{
    static const char marks[] = "0123456789-e.,:=/x\"{}[] \n\xff";
    size_t at = (size_t)g_rand_int_range(random, 0, (gint32)text->len);
    char mark = marks[g_rand_int_range(random, 0, sizeof marks - 1)];
    if (g_rand_boolean(random)) {
        at += strcspn(text->str + at, G_CSET_DIGITS);
        g_string_insert_c(text, (gssize)at, marks[g_rand_int_range(random, 0, 12)]);
    } else {
        text->str[at] = mark;
    }
}

static void mutants_are_refused_or_sound(void **state)
{
    (void)state;
    g_autofree char *seed = NULL;
    assert_true(g_file_get_contents(SEED_FILE, &seed, NULL, NULL));
    g_auto(GStrv) seeds = g_strsplit(g_strchomp(seed), SEED_A_LINE ? "\n" : "\f", -1);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned i = 0; i < MUTANTS; i++) {
        g_autoptr(GString) text = g_string_new(seeds[i % g_strv_length(seeds)]);
        for (int edits = g_rand_int_range(random, 0, MOST_EDITS); edits > 0; edits--)
            edit(text, random);
        assert_int_equal(LLVMFuzzerTestOneInput((const uint8_t *)text->str, text->len), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(mutants_are_refused_or_sound)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
