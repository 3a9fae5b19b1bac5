/* The hooks of scenario.h that need no more than a futex. */
#include "verify/threads/threads.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <time.h>

_Atomic uint64_t progress_made;
static atomic_uint sleepers;
static atomic_uint calls_until_failure[2];
static atomic_bool has_failed;

void nap(long microseconds)
{
    int saved = errno;
    struct timespec span = {microseconds / 1000000, microseconds % 1000000 * 1000};
    system_call(SYS_nanosleep, &span, NULL);
    errno = saved;
}

void spin_lock(atomic_flag *lock)
{
    while (atomic_flag_test_and_set(lock))
        nap(10);
}

void spin_unlock(atomic_flag *lock) { atomic_flag_clear(lock); }

/* A waiter is woken only by the counts that share its goal's bit. */
static unsigned bit_of(unsigned count) { return 1U << count % 32; }

unsigned engine_count(tally *events)
{
    jitter();
    progress_made++;
    unsigned count = ++*events;
    if (sleepers)
        system_call(SYS_futex, events, FUTEX_WAKE_BITSET_PRIVATE, INT_MAX, NULL, NULL,
                    bit_of(count));
    return count;
}

void engine_await(tally *events, unsigned count, const char *what)
{
    sleepers++;
    wait_begins(what, false, HERE);
    for (unsigned seen; (seen = *events) < count;)
        system_call(SYS_futex, events, FUTEX_WAIT_BITSET_PRIVATE, seen, NULL, NULL, bit_of(count));
    wait_is_over();
    sleepers--;
}

void engine_linger(tally *events, unsigned count)
{
    for (unsigned quiet = 0; *events < count && quiet < 4;) {
        uint64_t before = progress_made;
        nap(100);
        quiet = progress_made == before ? quiet + 1 : 0;
    }
}

void engine_sleep(unsigned microseconds)
{
    wait_begins("a moment, to try again", true, HERE);
    nap(microseconds);
    wait_is_over();
}

void engine_note(const char *format, unsigned number)
{
    (void)format;
    (void)number;
}

void engine_fail_call(engine_call call, unsigned nth)
{
    has_failed = false;
    calls_until_failure[call] = nth;
}

bool call_must_fail(engine_call call)
{
    unsigned left = calls_until_failure[call];
    while (left && !atomic_compare_exchange_weak(&calls_until_failure[call], &left, left - 1)) {
    }
    if (left == 1)
        has_failed = true;
    return left == 1;
}

bool engine_call_failed(void) { return has_failed; }

void engine_check_leftovers(void)
{
    crew_check_leftovers();
    heap_check_leftovers();
}
