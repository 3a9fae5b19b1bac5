/* Mutexes, conditions, rwlocks, spinlocks, barriers, once flags and semaphores. */
#include "case.h"

#include <semaphore.h>
#include <signal.h>
#include <threads.h>
#include <time.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER, second = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static int shared;

static struct timespec in_a_minute(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    time.tv_sec += 60;
    return time;
}

static void add_under(pthread_mutex_t *outer, pthread_mutex_t *inner)
{
    pthread_mutex_lock(outer);
    pthread_mutex_lock(inner);
    shared++;
    pthread_mutex_unlock(inner);
    pthread_mutex_unlock(outer);
}

static void add_in_order(void) { add_under(&mutex, &second); }
static void add_in_reverse(void) { add_under(&second, &mutex); }

CASE(mutex_orders_memory_and_statics_start_afresh, PASSES)
{
    race(add_in_order, add_in_order);
    assert(shared == 2);
}

CASE(lock_order, "^deadlock.*waits for mutex . .held by worker 2.*mutex . .held by worker 1")
{
    race(add_in_order, add_in_reverse);
}

CASE(mutex_types, PASSES)
{
    static pthread_mutex_t recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    add_under(&recursive, &recursive);
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&mutex, &attributes);
    assert(pthread_mutex_unlock(&mutex) == EPERM);
    assert(pthread_mutex_lock(&mutex) == 0);
    assert(pthread_mutex_lock(&mutex) == EDEADLK && pthread_mutex_trylock(&mutex) == EBUSY);
}

CASE(unlock_without_lock, "^misuse of threads: main releases mutex 1, which no thread holds")
{
    pthread_mutex_unlock(&mutex);
}

CASE(destroy_while_held, "^misuse of threads: main destroys mutex 1 while main holds it")
{
    pthread_mutex_lock(&mutex);
    pthread_mutex_destroy(&mutex);
}

CASE(lock_after_destroy, "^misuse of threads: main uses mutex 1, which was destroyed")
{
    pthread_mutex_destroy(&mutex);
    pthread_mutex_lock(&mutex);
}

CASE(lock_before_init, "^misuse of threads: main uses a mutex that is not initialised")
{
    pthread_mutex_lock(malloc(sizeof(pthread_mutex_t)));
}

static void set_and_signal(void)
{
    pthread_mutex_lock(&mutex);
    shared = 1;
    pthread_cond_signal(&condition);
    pthread_mutex_unlock(&mutex);
}

static void wait_until_set(void)
{
    pthread_mutex_lock(&mutex);
    while (!shared)
        pthread_cond_wait(&condition, &mutex);
    pthread_mutex_unlock(&mutex);
}

CASE(condition_wakes, PASSES) { race(wait_until_set, set_and_signal); }

CASE(wake_up_can_be_spurious, CAN_HAPPEN ".*wakes spuriously")
{
    struct timespec limit = in_a_minute(CLOCK_REALTIME);
    pthread_mutex_lock(&mutex);
    never(pthread_cond_timedwait(&condition, &mutex, &limit) == 0);
}

static atomic_bool flag;

static void wait_for_flag(void)
{
    pthread_mutex_lock(&mutex);
    while (!flag)
        pthread_cond_wait(&condition, &mutex);
    pthread_mutex_unlock(&mutex);
}

static void signal_without_lock(void)
{
    flag = true;
    pthread_cond_signal(&condition);
}

CASE(signal_outside_the_lock, "^deadlock.*waking no thread")
{
    race(wait_for_flag, signal_without_lock);
}

CASE(timed_wait_follows_its_clock, PASSES)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&condition, &attributes);
    struct timespec limit = in_a_minute(CLOCK_MONOTONIC), now;
    pthread_mutex_lock(&mutex);
    while (pthread_cond_timedwait(&condition, &mutex, &limit) != ETIMEDOUT)
        continue;
    clock_gettime(CLOCK_MONOTONIC, &now);
    assert(now.tv_sec >= limit.tv_sec && now.tv_sec < limit.tv_sec + 5);
    limit.tv_nsec = 1000000000;
    assert(pthread_cond_timedwait(&condition, &mutex, &limit) == EINVAL);
}

static void time_out_although_set(void)
{
    struct timespec limit = in_a_minute(CLOCK_REALTIME);
    pthread_mutex_lock(&mutex);
    never(!shared && pthread_cond_timedwait(&condition, &mutex, &limit) == ETIMEDOUT && shared);
    pthread_mutex_unlock(&mutex);
}

CASE(time_out_can_race_with_signal, CAN_HAPPEN) { race(time_out_although_set, set_and_signal); }

static void broadcast_and_destroy(void)
{
    pthread_mutex_lock(&mutex);
    shared = 1;
    pthread_cond_broadcast(&condition);
    pthread_cond_destroy(&condition);
    pthread_mutex_unlock(&mutex);
}

CASE(condition_may_go_after_broadcast, PASSES) { race(wait_until_set, broadcast_and_destroy); }

static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;

static void add_with(int (*lock)(pthread_rwlock_t *))
{
    lock(&rwlock);
    shared++;
    pthread_rwlock_unlock(&rwlock);
}

static void add_as_writer(void) { add_with(pthread_rwlock_wrlock); }
static void add_as_reader(void) { add_with(pthread_rwlock_rdlock); }

CASE(writer_excludes_reader, PASSES) { race(add_as_writer, add_as_reader); }
CASE(readers_are_not_ordered, "^data race") { race(add_as_reader, add_as_reader); }

static pthread_spinlock_t spinlock;

static void add_under_spinlock(void)
{
    pthread_spin_lock(&spinlock);
    shared++;
    pthread_spin_unlock(&spinlock);
}

CASE(spinlock_excludes, PASSES)
{
    pthread_spin_init(&spinlock, PTHREAD_PROCESS_PRIVATE);
    race(add_under_spinlock, add_under_spinlock);
}

static pthread_barrier_t barrier;

static void add_if_serial(void)
{
    for (int round = 1; round <= 2; round++) {
        if (pthread_barrier_wait(&barrier) != 0)
            shared++;
        pthread_barrier_wait(&barrier);
        assert(shared == round);
    }
}

CASE(barrier_has_one_serial_thread, PASSES)
{
    pthread_barrier_init(&barrier, NULL, 2);
    race(add_if_serial, add_if_serial);
}

static void add_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, add_in_order);
    assert(shared == 1);
}

CASE(once_runs_once, PASSES) { race(add_once, add_once); }

static sem_t semaphore;

static void set_and_post(void)
{
    shared = 1;
    sem_post(&semaphore);
}

static void take_without_retry(void)
{
    never(sem_wait(&semaphore) != 0);
    assert(shared == 1);
}

CASE(semaphore_wait_can_be_interrupted, CAN_HAPPEN ".*EINTR")
{
    sem_init(&semaphore, 0, 0);
    race(take_without_retry, set_and_post);
}

CASE(blocked_signals_interrupt_nothing, PASSES)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    sem_init(&semaphore, 0, 0);
    race(take_without_retry, set_and_post);
    assert(sem_trywait(&semaphore) == -1 && errno == EAGAIN);
}

static mtx_t c11_mutex;
static cnd_t c11_condition;

static int set_with_c11(void *result)
{
    mtx_lock(&c11_mutex);
    shared = 1;
    cnd_signal(&c11_condition);
    mtx_unlock(&c11_mutex);
    return *(int *)result;
}

CASE(c11_threads, PASSES)
{
    thrd_t thread;
    int result = -7;
    assert(mtx_init(&c11_mutex, mtx_plain) == thrd_success);
    assert(cnd_init(&c11_condition) == thrd_success);
    assert(thrd_create(&thread, set_with_c11, &(int){-42}) == thrd_success);
    mtx_lock(&c11_mutex);
    while (!shared)
        cnd_wait(&c11_condition, &c11_mutex);
    assert(mtx_trylock(&c11_mutex) == thrd_busy);
    mtx_unlock(&c11_mutex);
    assert(thrd_join(thread, &result) == thrd_success && result == -42);
}
