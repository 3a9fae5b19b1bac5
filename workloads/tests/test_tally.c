#include "support.h"

#include "kit/tally.h"

#include <pthread.h>

enum { AT_ONCE = 8, TASKS_A_THREAD = 10, THREADS = 16800 /* more than there are lines */ };

static void *run_tasks(void *thread_number)
{
    for (uint64_t i = 0; i < TASKS_A_THREAD; i++)
        tally_task((uintptr_t)thread_number * TASKS_A_THREAD + i);
    return NULL;
}

static void nothing_is_lost_as_threads_come_and_go(void **state)
{
    (void)state;
    for (uintptr_t first = 0; first < THREADS; first += AT_ONCE) {
        pthread_t threads[AT_ONCE];
        for (uintptr_t i = 0; i < AT_ONCE; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, run_tasks, (void *)(first + i)), 0);
        for (size_t i = 0; i < AT_ONCE; i++)
            pthread_join(threads[i], NULL);
    }
    workload_answer answer = {0};
    tally_check(&answer, tally_of_numbers(THREADS * TASKS_A_THREAD));
    assert_string_equal(answer.reason, "");
    assert_int_equal(tally_take().count, 0);
}

/* Under a plain sum, or a linear hash, losing a and b and repeating a + d and b - d would pass. */
static void two_losses_and_two_repeats_do_not_cancel(void **state)
{
    (void)state;
    for (uint64_t a = 0; a < 512; a++)
        for (uint64_t b = a + 2; b < 512; b++)
            for (uint64_t d = 1; a + d <= b - d; d++)
                if (tally_hash(a) + tally_hash(b) == tally_hash(a + d) + tally_hash(b - d))
                    fail_msg("%d and %d cancel at distance %d", (int)a, (int)b, (int)d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_lost_as_threads_come_and_go),
        cmocka_unit_test(two_losses_and_two_repeats_do_not_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
