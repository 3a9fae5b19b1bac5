/* Descriptors from outside, and what the core supplies for one with only the required operations.
 */
#include "support.h"

#include <string.h>

static void *create(const pb_config *config)
{
    return make_pool("ring", (pb_config){.workers = config->workers});
}
static void destroy(void *inner) { pb_pool_destroy(inner); }
static pb_status submit(void *inner, pb_task_fn fn, void *arg) { return pb_submit(inner, fn, arg); }

PB_BACKEND(.name = "bare", .create = create, .submit = submit, .destroy = destroy);

static pb_pool *pool;
static atomic_int ran, discarded;

static void start(void)
{
    ran = discarded = 0;
    pb_config config = {.workers = 1, .on_discard = add_discard, .context = &discarded};
    assert_int_equal(pb_pool_create_from(&pool, &pb_plugin_backend, NULL, &config), PB_OK);
}

static void child_after_gate(void *closed)
{
    wait_at_gate(closed);
    pb_submit(pool, add_one, &ran);
}

static void generic_shutdown_takes_children_and_cancels(void **state)
{
    (void)state;
    for (pb_shutdown_mode mode = PB_DRAIN; mode <= PB_CANCEL; mode++) {
        gate closed = {0};
        start();
        pb_submit(pool, child_after_gate, &closed);
        await_count(&closed.arrived, 1);
        pb_submit(pool, add_one, &ran);
        assert_int_equal(pb_pool_shutdown(pool, mode), PB_OK);
        assert_int_equal(pb_submit(pool, add_one, &ran), PB_STOPPED);
        closed.open = true;
        pb_wait_idle(pool);
        assert_int_equal(ran, mode == PB_DRAIN ? 2 : 0);
        assert_int_equal(discarded, 2 - ran);
        pb_pool_destroy(pool);
    }
}

static void count_items(void *count, size_t begin, size_t end)
{
    *(atomic_int *)count += (int)(end - begin);
}

static void generic_loop_needs_only_submit(void **state)
{
    (void)state;
    start();
    pb_for(pool, 1000, 1, count_items, &ran);
    assert_int_equal(ran, 1000);
    pb_pool_destroy(pool);
}

static bool never_inside(void *inner)
{
    (void)inner;
    return false;
}
static void wait_idle(void *inner) { pb_wait_idle(inner); }

static void shutdown_without_wrapping_needs_is_inside(void **state)
{
    (void)state;
    pb_backend backend = pb_plugin_backend;
    backend.wait_idle = wait_idle;
    for (int knows = 0; knows < 2; knows++) {
        backend.is_inside = knows ? never_inside : NULL;
        assert_int_equal(pb_pool_create_from(&pool, &backend, NULL, NULL), PB_OK);
        assert_int_equal(pb_pool_shutdown(pool, PB_CANCEL), PB_UNSUPPORTED);
        assert_int_equal(pb_pool_shutdown(pool, PB_DRAIN), knows ? PB_OK : PB_UNSUPPORTED);
        assert_int_equal(pb_submit(pool, add_one, &ran), knows ? PB_STOPPED : PB_OK);
        pb_pool_destroy(pool);
    }
}

static void descriptors_are_checked(void **state)
{
    (void)state;
    pb_backend foreign = pb_plugin_backend, loaded;
    foreign.wait_idle = destroy;
    foreign.size = offsetof(pb_backend, wait_idle);
    assert_int_equal(pb_backend_load(&foreign, &loaded), PB_OK);
    assert_null(loaded.wait_idle);
    foreign.submit = NULL;
    assert_int_equal(pb_backend_load(&foreign, &loaded), PB_INVALID);
    assert_non_null(strstr(pb_last_error(), ".submit"));
    foreign.abi_version = 99;
    assert_int_equal(pb_backend_load(&foreign, &loaded), PB_INVALID);
    assert_non_null(strstr(pb_last_error(), "ABI version 99"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generic_shutdown_takes_children_and_cancels),
        cmocka_unit_test(generic_loop_needs_only_submit),
        cmocka_unit_test(shutdown_without_wrapping_needs_is_inside),
        cmocka_unit_test(descriptors_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
