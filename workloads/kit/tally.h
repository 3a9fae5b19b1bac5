/* Which tasks have run, at a few instructions a task. Each thread adds to a cache line of its own,
 * and the lines are summed once the pool is idle. The same counts are the watchdog's sign of
 * progress, so every workload's tasks must tally now and then.
 *
 * Every access is relaxed and pairs with nothing. The pool's own wait must order the tasks before
 * the sum, and an ordering here would hide its races from ThreadSanitizer. */
#ifndef WORKLOADS_KIT_TALLY_H
#define WORKLOADS_KIT_TALLY_H

#include <stdatomic.h>
#include <stdint.h>

typedef struct tally {
    uint64_t count, sum;
} tally;

typedef struct tally_line {
    _Alignas(128) _Atomic(uint64_t) count; /* 128: processors fetch lines in pairs */
    _Atomic(uint64_t) sum;
} tally_line;

extern _Thread_local tally_line *tally_own_line
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

__attribute__((cold)) void tally_add_without_line(tally part);

static inline void tally_merge(tally part)
{
    tally_line *line = tally_own_line;
    if (!line) {
        tally_add_without_line(part);
        return;
    }
    uint64_t count = atomic_load_explicit(&line->count, memory_order_relaxed);
    atomic_store_explicit(&line->count, count + part.count, memory_order_relaxed);
    uint64_t sum = atomic_load_explicit(&line->sum, memory_order_relaxed);
    atomic_store_explicit(&line->sum, sum + part.sum, memory_order_relaxed);
}

/* Counts one, and adds `amount` to the sum. */
static inline void tally_add(uint64_t amount) { tally_merge((tally){1, amount}); }

/* One to one, so that no repeat can stand in for a loss, and not linear, so that several cannot. */
static inline uint64_t tally_hash(uint64_t number)
{
    uint64_t product = (number + 0x5bd1e995) * UINT64_C(0x9e3779b97f4a7c15);
    return product ^ (product >> 29);
}

/* Records that the task of this number has run. */
static inline void tally_task(uint64_t number) { tally_add(tally_hash(number)); }

/* Only shows progress, for work whose answer is its own check. */
static inline void tally_tick(void) { tally_add(0); }

/* What tasks 0 to count - 1 add up to. */
tally tally_of_numbers(uint64_t count);

/* What was added since the last call. Call it with the pools idle. */
tally tally_take(void);

/* The count since the process began. */
uint64_t tally_count(void);

/* Shows progress from untimed work, and leaves the tally as it is. */
void tally_show_life(void);

/* Changes with the count, and with each sign of life. */
uint64_t tally_progress(void);

/* Takes the tally, gives the answer its count as both tasks and result, and finds the answer wrong
 * unless the tally is the one expected. */
struct workload_answer;
void tally_check(struct workload_answer *answer, tally expected);

#endif
