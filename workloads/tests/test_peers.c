/* Each peer that was built gets the right answers, on exactly the threads that it was given. Peers
 * keep state for the whole process, so each test of each has a process of its own. */
#include "support.h"

#include "kit/clock.h"
#include "kit/tally.h"

#include <dlfcn.h>
#include <glob.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKERS = 3 };

static pb_backend peer;
static pb_pool *pool;

static bool can(unsigned needs)
{
    return !needs_unmet(needs, &peer, (pb_promises){peer.lacks, peer.traits});
}

static void start_pool(pb_config config)
{
    config.workers = WORKERS;
    assert_int_equal(pb_pool_create_from(&pool, &peer, NULL, &config), PB_OK);
}

static void answers_on_one_worker(void)
{
    assert_true(run_all_small((pool_factory){&peer, NULL, 1}, OBSERVE_WORKER_LIMIT) >= 3);
    assert_true(strlen(peer.version()) > 0);
}

/* Long enough for a waiting caller to find work, if the peer lets it. */
static void a_lone_worker_gets_no_help(void)
{
    workload_answer answer = run_text("sleep:tasks=20:duration=1ms", (pool_factory){&peer, NULL, 1},
                                      OBSERVE_WORKER_LIMIT, 5);
    assert_int_equal(answer.most_running, answer.verdict != ANSWER_UNSUPPORTED);
}

static void answers_on_several_workers(void)
{
    assert_true(run_all_small((pool_factory){&peer, NULL, WORKERS}, OBSERVE_WORKER_LIMIT) >= 3);
}

static atomic_uint arrived;

static void meet(void *arg)
{
    (void)arg;
    for (arrived++; arrived < WORKERS;)
        clock_sleep(100000);
}

static void meet_in_loop(void *arg, size_t begin, size_t end)
{
    for (; begin < end; begin++)
        meet(arg);
}

static void call_meeting(void *arg)
{
    if (!peer.submit)
        pb_for(pool, WORKERS, 1, meet_in_loop, arg);
    for (int i = 0; peer.submit && i < WORKERS; i++)
        assert_int_equal(pb_submit(pool, meet, arg), PB_OK);
}

/* These hang if the peer has fewer threads than it was asked for. */
static void every_worker_takes_part(void)
{
    for (int inside = 0; inside < 2; inside++) {
        if (peer.submit && !can(inside ? NEEDS_NESTED_SUBMIT : NEEDS_OUTSIDE_SUBMIT))
            continue;
        arrived = 0;
        start_pool((pb_config){.caller_enters = inside});
        if (inside)
            pb_enter(pool, call_meeting, NULL);
        else
            call_meeting(NULL);
        pb_pool_destroy(pool);
        assert_int_equal(arrived, WORKERS);
    }
}

static void tally_range(void *offset, size_t begin, size_t end)
{
    for (; begin < end; begin++)
        tally_task((uintptr_t)offset + begin);
}

static void loop_over_ten(void *offset) { pb_for(pool, 10, 0, tally_range, offset); }

static void loop_over_loops(void *arg, size_t begin, size_t end)
{
    (void)arg;
    for (; begin < end; begin++)
        loop_over_ten((void *)(10 * begin));
}

static void expect_tasks(uint64_t count)
{
    workload_answer answer = {0};
    tally_check(&answer, tally_of_numbers(count));
    assert_string_equal(answer.reason, "");
}

static void loops_and_joins_nest_and_start_from_outside(void)
{
    if (!can(NEEDS_LOOP))
        return;
    start_pool((pb_config){0});
    pb_for(pool, 0, 0, tally_range, NULL);
    pb_for(pool, 7, 1, loop_over_loops, NULL);
    expect_tasks(70);
    if (can(NEEDS_JOIN)) {
        pb_join(pool, loop_over_ten, (void *)0, loop_over_ten, (void *)10);
        expect_tasks(20);
    }
    pb_pool_destroy(pool);
}

static void tally_complement(void *arg) { tally_task(~(uintptr_t)arg); }

static void every_bit_of_the_argument_arrives(void)
{
    if (!can(NEEDS_OUTSIDE_SUBMIT))
        return;
    start_pool((pb_config){0});
    for (uintptr_t number = 0; number < 5000; number++)
        assert_int_equal(pb_submit(pool, tally_complement, (void *)~number), PB_OK);
    pb_wait_idle(pool);
    expect_tasks(5000);
    pb_pool_destroy(pool);
}

enum { LARGE_STACK = 96 << 20 };

static void check_stack(void *arg)
{
    pthread_attr_t attributes;
    size_t size = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, &size);
    assert_true(gettid() == getpid() || size >= LARGE_STACK);
    meet(arg);
}

static void submit_stack_checks(void *arg)
{
    for (int i = 0; i < WORKERS; i++)
        assert_int_equal(pb_submit(pool, check_stack, arg), PB_OK);
}

static void the_stack_size_is_honoured(void)
{
    if (!can(NEEDS_JOIN))
        return;
    start_pool((pb_config){.stack_size = LARGE_STACK, .caller_enters = true});
    pb_enter(pool, submit_stack_checks, NULL);
    pb_pool_destroy(pool);
    assert_int_equal(arrived, WORKERS);
}

static void run_in_child(const char *path, void (*test)(void))
{
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    alarm(60);
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        fail_msg("%s", dlerror());
    assert_int_equal(pb_backend_load(dlsym(library, PB_PLUGIN_SYMBOL), &peer), PB_OK);
    test();
    _exit(0);
}

typedef struct peer_test {
    void (*run)(void);
} peer_test;

static void on_every_peer(void **state)
{
    glob_t plug_ins;
    assert_int_equal(glob(PEERS "/*.so", 0, NULL, &plug_ins), 0);
    for (size_t i = 0; i < plug_ins.gl_pathc; i++) {
        pid_t child = fork();
        if (child == 0)
            run_in_child(plug_ins.gl_pathv[i], ((peer_test *)*state)->run);
        int status = -1;
        waitpid(child, &status, 0);
        if (status != 0)
            fail_msg("%s ended with wait status %d", plug_ins.gl_pathv[i], status);
    }
    globfree(&plug_ins);
}

#define PEER_TEST(test)                                                                            \
    {                                                                                              \
#test, on_every_peer, .initial_state = &(peer_test) { test }                               \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        PEER_TEST(answers_on_one_worker),
        PEER_TEST(a_lone_worker_gets_no_help),
        PEER_TEST(answers_on_several_workers),
        PEER_TEST(every_worker_takes_part),
        PEER_TEST(loops_and_joins_nest_and_start_from_outside),
        PEER_TEST(every_bit_of_the_argument_arrives),
        PEER_TEST(the_stack_size_is_honoured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
