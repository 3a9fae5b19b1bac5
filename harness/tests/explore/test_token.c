#include "explore/search/token.h"

#include <string.h>

#include "tests/unit.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static script written, read_back;
static char text[MAX_TOKEN_SIZE];

static void fill_at_random(size_t count, uint64_t *seed)
{
    for (written.count = 0; written.count < count; written.count++) {
        uint64_t bits = next_random(seed);
        written.deviations[written.count] =
            (deviation){(uint32_t)bits >> (bits >> 32) % 32, (uint8_t)(bits >> 40) % MAX_THREADS,
                        (uint8_t)(bits >> 48) % CHOICE_KINDS, (uint8_t)(bits >> 56) % 64};
    }
}

static void a_script_survives_the_round_trip(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t count = 0; count <= MAX_DEVIATIONS; count = count ? count * 2 : 1) {
        fill_at_random(count, &seed);
        token_write(&written, text);
        assert_true(token_read(text, &read_back));
        assert_int_equal(read_back.count, count);
        for (size_t i = 0; i < count; i++)
            assert_memory_equal(&read_back.deviations[i], &written.deviations[i],
                                offsetof(deviation, answer) + 1);
    }
}

static void the_longest_script_fits_and_a_longer_is_refused(void **state)
{
    (void)state;
    written.count = MAX_DEVIATIONS;
    for (size_t i = 0; i < MAX_DEVIATIONS; i++)
        written.deviations[i] = (deviation){.index = UINT32_MAX};
    token_write(&written, text);
    assert_int_equal(strlen(text) + 1, MAX_TOKEN_SIZE);
    size_t letters = 4 * (MAX_DEVIATIONS + 1);
    memset(text + 1, 'a', letters);
    text[1 + letters] = '\0';
    assert_false(token_read(text, &read_back));
}

static void damaged_text_is_refused_or_read_exactly(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        fill_at_random(3, &seed);
        token_write(&written, text);
        size_t length = strlen(text);
        text[next_random(&seed) % length] = (char)next_random(&seed);
        assert_int_equal(LLVMFuzzerTestOneInput((const uint8_t *)text, length), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_survives_the_round_trip),
        cmocka_unit_test(the_longest_script_fits_and_a_longer_is_refused),
        cmocka_unit_test(damaged_text_is_refused_or_read_exactly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
