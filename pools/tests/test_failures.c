/* Fails the k-th allocation or thread start, for every k, on every design. */
#include "support.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>

static atomic_int calls_until_failure;

#define FAILING(type, name, parameters, arguments, failure)                                        \
    type __real_##name parameters; /* NOLINT(bugprone-macro-parentheses) */                        \
    type __wrap_##name parameters; /* NOLINT(bugprone-macro-parentheses) */                        \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return --calls_until_failure == 0 ? (failure) : __real_##name arguments;                   \
    }

FAILING(void *, malloc, (size_t size), (size), NULL)
FAILING(void *, calloc, (size_t count, size_t size), (count, size), NULL)
FAILING(void *, realloc, (void *old, size_t size), (old, size), NULL)
FAILING(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size), NULL)
FAILING(void *, mmap, (void *at, size_t size, int protection, int flags, int file, off_t offset),
        (at, size, protection, flags, file, offset), MAP_FAILED)
FAILING(int, pthread_create,
        (pthread_t * id, const pthread_attr_t *attributes, void *(*run)(void *), void *arg),
        (id, attributes, run, arg), EAGAIN)

static pb_pool *pool;
static atomic_int accepted, settled;

static void spawn(void *depth)
{
    for (int i = 0; depth && i < 4; i++)
        accepted += pb_submit(pool, spawn, (void *)((uintptr_t)depth - 1)) == PB_OK;
    settled++;
}

static void every_failure_is_a_status_and_loses_no_task(void **state)
{
    const subject *design = *state;
    pb_config config = {.workers = design->workers, .on_discard = add_discard, .context = &settled};
    for (int k = 1;; k++) {
        accepted = settled = 0;
        calls_until_failure = k;
        pb_status status = pb_pool_create(&pool, design->text, &config);
        if (status == PB_OK) {
            accepted += pb_submit(pool, spawn, (void *)2) == PB_OK;
            pb_pool_destroy(pool);
        }
        bool injected = atomic_exchange(&calls_until_failure, -1) <= 0;
        assert_int_equal(settled, accepted);
        if (status != PB_OK)
            assert_true(injected && !pool && (status == PB_NO_MEMORY || status == PB_NO_THREAD));
        if (!injected) {
            assert_true(k > 1 && accepted > 0);
            return;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_failure_is_a_status_and_loses_no_task)};
    return test_every_design(tests, COUNT_OF(tests), 2) != 0;
}
