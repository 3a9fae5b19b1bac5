/* The life of threads, their own storage, spins, and what ends a run. */
#include "case.h"

#include <sched.h>
#include <time.h>
#include <unistd.h>

static atomic_int counter, flag;

static void only_yield(void) { sched_yield(); }
static void add_in_two_steps(void) { counter = counter + 1; }

CASE(lost_update, CAN_HAPPEN ".*also happens under sequential consistency")
{
    race(add_in_two_steps, add_in_two_steps);
    never(counter != 2);
}

static atomic_int changes_of_turn;

static void take_turns_as(int self)
{
    for (int i = 0; i < 200; i++)
        if (atomic_exchange(&flag, self) != self) {
            changes_of_turn++;
            engine_note("takes over", 0);
        }
}

static void take_turns_as_one(void) { take_turns_as(1); }
static void take_turns_as_two(void) { take_turns_as(2); }

CASE(long_schedule_is_named_by_its_seed, CAN_HAPPEN ".*^schedule: r[-0-9a-f]+$")
{
    race(take_turns_as_one, take_turns_as_two);
    never(changes_of_turn > 100);
}

static _Thread_local int own = 5;
static int *_Atomic lent;

static void use_own_storage(void)
{
    assert(own++ == 5 && errno == 0);
    errno = EDOM;
    sched_yield();
    assert(own == 6 && errno == EDOM);
}

CASE(each_thread_has_its_storage, PASSES) { race(use_own_storage, use_own_storage); }

static void lend_own(void)
{
    lent = &own;
    while (!flag)
        continue;
    assert(own == 9);
}

static void write_lent(void)
{
    while (!lent)
        continue;
    *lent = 9;
    flag = 1;
}

static void lend_and_end(void) { lent = &own; }

CASE(storage_can_be_lent, PASSES) { race(lend_own, write_lent); }

CASE(storage_ends_with_its_thread,
     "^memory error.*thread-local storage of worker 1, which has ended")
{
    race(lend_and_end, only_yield);
    *lent = 9;
}

typedef struct latch {
    atomic_int open;
    int note;
} latch;

static latch *_Atomic offered;

__attribute__((noinline)) static void wait_at_latch(void)
{
    latch own_latch = {0};
    offered = &own_latch;
    while (!own_latch.open)
        continue;
    offered = NULL;
}

static void wait_and_stay(void)
{
    wait_at_latch();
    while (!flag)
        continue;
}

static void open_and_look_back(void)
{
    latch *theirs;
    while (!(theirs = offered))
        continue;
    theirs->open = 1;
    flag = 1 + theirs->note;
}

CASE(read_just_after_release, "^memory error: use after return: worker 2 reads")
{
    race(wait_and_stay, open_and_look_back);
}

static pthread_key_t key;

static void count_and_free(void *value)
{
    counter++;
    free(value);
}

static void set_key(void)
{
    assert(!pthread_getspecific(key));
    pthread_setspecific(key, malloc(1));
}

CASE(key_destructors_run, PASSES)
{
    pthread_key_create(&key, count_and_free);
    race(set_key, set_key);
    assert(counter == 2);
    engine_check_leftovers();
}

static int constructed;

__attribute__((constructor)) static void construct(void) { constructed++; }

CASE(constructors_run_in_each_schedule, PASSES) { assert(constructed == 1); }

static void *sleep_for_ever(void *block)
{
    pthread_cleanup_push(count_and_free, block);
    for (;;)
        sleep(1000);
    pthread_cleanup_pop(0);
    return NULL;
}

CASE(cancellation_runs_handlers, PASSES)
{
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, sleep_for_ever, malloc(1));
    pthread_cancel(thread);
    pthread_join(thread, &result);
    assert(result == PTHREAD_CANCELED && counter == 1);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void unlock(void *held) { pthread_mutex_unlock(held); }

static void *wait_for_ever(void *condition)
{
    pthread_mutex_lock(&mutex);
    pthread_cleanup_push(unlock, &mutex);
    for (;;)
        pthread_cond_wait(condition, &mutex);
    pthread_cleanup_pop(0);
    return NULL;
}

CASE(cancellation_reaches_a_wait_that_is_beginning, PASSES)
{
    pthread_t thread;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    pthread_create(&thread, NULL, wait_for_ever, &condition);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
    assert(pthread_mutex_trylock(&mutex) == 0);
}

static void *return_at_once(void *result) { return result; }

static pthread_t start(void *(*body)(void *))
{
    pthread_t thread;
    pthread_create(&thread, NULL, body, NULL);
    return thread;
}

CASE(joined_twice, "^misuse of threads: main joins worker 1, which has already been joined")
{
    pthread_t thread = start(return_at_once);
    pthread_join(thread, NULL);
    pthread_join(thread, NULL);
}

CASE(never_joined, "^leak: worker 1, started at .*neither joined nor detached")
{
    start(return_at_once);
    engine_check_leftovers();
}

CASE(never_ends, "^leak: a thread of the pool never ends")
{
    pthread_detach(start(sleep_for_ever));
    engine_check_leftovers();
}

CASE(many_threads_in_turn, PASSES)
{
    for (int i = 0; i < 100; i++)
        pthread_join(start(return_at_once), NULL);
}

CASE(too_many_threads_at_once, "^unchecked: .*more than 64 threads")
{
    for (int i = 0; i < 100; i++)
        start(return_at_once);
}

static void spin_until_flag(void)
{
    while (!atomic_load_explicit(&flag, memory_order_relaxed))
        continue;
}

static void set_flag_late(void)
{
    sleep(3600);
    atomic_store_explicit(&flag, 1, memory_order_relaxed);
}

CASE(spin_outlasts_a_long_sleep, PASSES) { race(spin_until_flag, set_flag_late); }
CASE(endless_spin, "^livelock.*worker 1 keeps running") { race(spin_until_flag, only_yield); }

static atomic_flag busy;

static void set_flag_under_lock(void)
{
    while (atomic_flag_test_and_set(&busy))
        continue;
    flag = 1;
    atomic_flag_clear(&busy);
}

static void poll_under_lock(void)
{
    for (bool done = false; !done;) {
        while (atomic_flag_test_and_set(&busy))
            continue;
        done = flag;
        sched_yield();
        atomic_flag_clear(&busy);
    }
}

static void sleep_under_lock(void)
{
    for (bool done = false; !done;) {
        while (atomic_flag_test_and_set(&busy))
            continue;
        done = flag;
        usleep(100);
        atomic_flag_clear(&busy);
    }
}

CASE(sleepy_lock_is_no_livelock, PASSES) { race(sleep_under_lock, set_flag_under_lock); }
CASE(greedy_lock_is_no_livelock, PASSES) { race(poll_under_lock, set_flag_under_lock); }

static void yield_until_flag(void)
{
    while (!flag)
        sched_yield();
}

static void poll_and_yield_until_flag(void)
{
    while (!flag && !counter)
        sched_yield();
}

static void set_flag(void) { flag = 1; }

/* The longest patience outlasts the livelock limit, and may end at any operation of the loop. */
CASE(long_turn_is_no_livelock, PASSES)
{
    race(engine_choose(2) ? yield_until_flag : poll_and_yield_until_flag, set_flag);
}

static void spin_then_give_up(void)
{
    int spins = 0;
    while (!flag && spins < 1000000)
        spins++;
    never(!flag);
}

CASE(code_behind_a_long_spin_is_reached, CAN_HAPPEN)
{
    race(spin_then_give_up, set_flag_under_lock);
}

CASE(polling_the_clock_ends, PASSES)
{
    for (time_t end = time(NULL) + 10; time(NULL) < end;)
        continue;
}

CASE(null_pointer, "^crash: main crashes: Segmentation fault, through a null pointer")
{
    *lent = 1;
}
#ifdef __x86_64__ /* qemu-user reports such an address as 0 */
CASE(wild_pointer, "^crash: main crashes: Segmentation fault, through a wild pointer")
{
    int **volatile unwritten = malloc(sizeof *unwritten);
    **unwritten = 1; // NOLINT(clang-analyzer-*): the fault under test
}
#endif
CASE(exits, "^crash: main ends the process with status 3") { exit(3); }
CASE(unmodelled_call, "^unchecked: explore has no model of fork") { assert(fork() >= 0); }
