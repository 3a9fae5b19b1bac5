/* The default design where its fast paths end: long backlogs, endless chains, a refused fence. */
#include "support.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static pb_pool *pool;

static void default_design_waives_nothing(void **state)
{
    (void)state;
    pb_promises promises;
    assert_int_equal(pb_backend_promises(pb_design_at(0), NULL, 2, &promises), PB_OK);
    assert_string_equal(pb_design_at(0)->name, "adaptive");
    assert_int_equal(promises.lacks, 0);
}

static long resident_bytes(void)
{
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    assert_int_equal(fscanf(file, "%*d %ld", &pages), 1);
    fclose(file);
    return pages * sysconf(_SC_PAGESIZE);
}

static void backlog_is_compact_and_given_back(void **state)
{
    (void)state;
    enum { TASKS = 2000000 };
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
    skip(); /* their shadow memory would be counted */
#endif
    gate closed = {0};
    atomic_int ran = 0;
    pool = make_pool(NULL, (pb_config){.workers = 1});
    occupy(pool, &closed, 1);
    long before = resident_bytes();
    for (int i = 0; i < TASKS; i++)
        pb_submit(pool, add_one, &ran);
    long queued = resident_bytes() - before;
    closed.open = true;
    pb_wait_idle(pool);
    long kept = resident_bytes() - before;
    pb_pool_destroy(pool);
    assert_int_equal(ran, TASKS);
    assert_true(queued <= 20L * TASKS);
    assert_true(kept < queued / 4);
}

static atomic_int neglected_ran;
enum { NEGLECTED = 12 };

static void respawn(void *arg)
{
    if (neglected_ran < NEGLECTED + 1)
        pb_submit(pool, respawn, arg);
}

static void bury_tasks_under_a_chain(void *arg)
{
    for (int i = 0; i < NEGLECTED; i++)
        pb_submit(pool, add_one, &neglected_ran);
    respawn(arg);
}

static void endless_chain_starves_no_queue(void **state)
{
    (void)state;
    const char *designs[] = {"adaptive", "adaptive:capacity=4", "chase-lev", "work-stealing"};
    for (size_t i = 0; i < COUNT_OF(designs); i++) {
        neglected_ran = 0;
        pool = make_pool(designs[i], (pb_config){.workers = 1});
        pb_submit(pool, bury_tasks_under_a_chain, NULL);
        await_count(&neglected_ran, NEGLECTED);
        pb_submit(pool, add_one, &neglected_ran);
        pb_pool_destroy(pool);
        assert_int_equal(neglected_ran, NEGLECTED + 1);
    }
}

static void respawn_until_set(void *flag)
{
    if (!*(atomic_int *)flag)
        pb_submit(pool, respawn_until_set, flag);
}

static void block_on_child(void *child_ran)
{
    pb_submit(pool, add_one, child_ran);
    await_count(child_ran, 1);
}

static void chain_after_gate(void *closed)
{
    wait_at_gate(closed);
    respawn_until_set(&neglected_ran);
}

static void block_after_gate(void *closed)
{
    wait_at_gate(closed);
    block_on_child(&neglected_ran);
}

static void busy_worker_takes_from_a_blocked_one(void **state)
{
    (void)state;
    const char *designs[] = {"adaptive", "chase-lev", "work-stealing:lifo=off"};
    for (size_t i = 0; i < COUNT_OF(designs); i++) {
        gate closed = {0};
        neglected_ran = 0;
        pool = make_pool(designs[i], (pb_config){.workers = 2});
        pb_submit(pool, chain_after_gate, &closed);
        pb_submit(pool, block_after_gate, &closed);
        await_count(&closed.arrived, 2);
        closed.open = true;
        pb_pool_destroy(pool);
        assert_int_equal(neglected_ran, 1);
    }
}

static gate stolen_half;
static atomic_int first_join_ended;

static void await_theft(void *unused)
{
    (void)unused;
    await_count(&stolen_half.arrived, 1);
}

static void first_join(void *unused)
{
    pb_join(pool, await_theft, unused, wait_at_gate, &stolen_half);
    first_join_ended++;
}

static void linger_then_open(void *closed)
{
    for (int i = 0; i < 20; i++)
        nap();
    ((gate *)closed)->open = true;
}

static void await_first_join(void *unused)
{
    (void)unused;
    await_count(&first_join_ended, 1);
}

static void second_join(void *unused)
{
    await_theft(unused);
    pb_join(pool, linger_then_open, &stolen_half, await_first_join, unused);
}

static void waiting_join_takes_no_unrelated_half(void **state)
{
    (void)state;
    pool = make_pool(NULL, (pb_config){.workers = 3});
    pb_submit(pool, second_join, NULL);
    pb_submit(pool, first_join, NULL);
    pb_pool_destroy(pool);
    assert_int_equal(first_join_ended, 1);
}

static void refuse_membarrier(void)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_membarrier, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {COUNT_OF(filter), filter};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program) != 0)
        _exit(77);
}

static void spawn_many_and_block(void *ran)
{
    for (int i = 0; i < 1000; i++)
        pb_submit(pool, add_one, ran);
    await_count(ran, 1000);
}

static void stays_correct_when_membarrier_is_refused(void **state)
{
    (void)state;
    for (int after_create = 0; after_create < 2; after_create++) {
        pid_t child = fork();
        if (child == 0) {
            if (!after_create)
                refuse_membarrier();
            pool = make_pool(NULL, (pb_config){.workers = 3});
            refuse_membarrier();
            for (int round = 0; round < 20; round++) {
                atomic_int ran = 0;
                pb_submit(pool, spawn_many_and_block, &ran);
                pb_wait_idle(pool);
                if (ran != 1000)
                    _exit(1);
            }
            _exit(0);
        }
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        if (WIFEXITED(status) && WEXITSTATUS(status) == 77)
            skip();
        assert_int_equal(status, 0);
    }
}

static void *submit_to_both(void *pools)
{
    for (int i = 0; i < 1000; i++)
        pb_submit(((pb_pool **)pools)[i % 2], add_one, &neglected_ran);
    return NULL;
}

static void more_producers_than_lanes_and_two_pools(void **state)
{
    (void)state;
    pb_pool *pools[] = {make_pool("adaptive:lanes=3", (pb_config){0}),
                        make_pool(NULL, (pb_config){0})};
    pthread_t producers[8];
    neglected_ran = 0;
    for (size_t i = 0; i < COUNT_OF(producers); i++)
        pthread_create(&producers[i], NULL, submit_to_both, pools);
    for (size_t i = 0; i < COUNT_OF(producers); i++)
        pthread_join(producers[i], NULL);
    pb_pool_destroy(pools[0]);
    pb_pool_destroy(pools[1]);
    assert_int_equal(neglected_ran, 8000);
}

static void note_thread(void *thread) { *(pthread_t *)thread = pthread_self(); }

static bool root_runs_in_caller(pb_config config)
{
    pthread_t thread;
    pool = make_pool(NULL, config);
    pb_enter(pool, note_thread, &thread);
    pb_pool_destroy(pool);
    return pthread_equal(thread, pthread_self());
}

static void caller_takes_a_seat_unless_threads_are_special(void **state)
{
    (void)state;
    assert_true(root_runs_in_caller((pb_config){.workers = 2}));
    assert_false(root_runs_in_caller((pb_config){.workers = 2, .thread_name = "named"}));
    assert_false(root_runs_in_caller((pb_config){.workers = 2, .stack_size = 1 << 22}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(default_design_waives_nothing),
        cmocka_unit_test(stays_correct_when_membarrier_is_refused),
        cmocka_unit_test(backlog_is_compact_and_given_back),
        cmocka_unit_test(endless_chain_starves_no_queue),
        cmocka_unit_test(busy_worker_takes_from_a_blocked_one),
        cmocka_unit_test(waiting_join_takes_no_unrelated_half),
        cmocka_unit_test(more_producers_than_lanes_and_two_pools),
        cmocka_unit_test(caller_takes_a_seat_unless_threads_are_special),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
