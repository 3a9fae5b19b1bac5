/* Short sleeps at the pool's lock and condition calls, and between its basic blocks, which hold
 * narrow windows open. They thin out as a thread goes on, so a long run stays quick. */
#include "verify/threads/threads.h"

enum { AT_CALLS, AT_BLOCKS };

typedef struct thread_delays {
    uint64_t run, random;
    unsigned gap[2], countdown[2];
} thread_delays;

static atomic_uint first_gap[2]; /* 0: no delays of that kind */
static atomic_bool is_on, wakes_spuriously;
static _Thread_local thread_delays mine;

void jitter_start(uint64_t seed)
{
    static const unsigned call_gaps[] = {0, 3, 8, 24}, block_gaps[] = {0, 30, 100, 500};
    is_on = seed != 0;
    uint64_t bits = is_on ? random_next(&seed) : 0;
    first_gap[AT_CALLS] = call_gaps[bits & 3];
    first_gap[AT_BLOCKS] = block_gaps[bits >> 2 & 3];
    wakes_spuriously = (bits >> 4 & 3) == 3;
}

bool jitter_is_on(void) { return is_on; }

static unsigned random_below(unsigned count)
{
    return (unsigned)(random_next(&mine.random) % count);
}

static void join_run(void)
{
    uint64_t run = run_seed();
    if (mine.run == run)
        return;
    mine.run = run;
    mine.random = run ^ (uint64_t)(crew_self ? crew_self->number * 2 + crew_self->role : 0) << 40;
    for (int kind = AT_CALLS; kind <= AT_BLOCKS; kind++) {
        mine.gap[kind] = first_gap[kind];
        mine.countdown[kind] = mine.gap[kind] ? random_below(mine.gap[kind]) : 0;
    }
}

static void maybe_delay(int kind)
{
    join_run();
    if (!mine.gap[kind] || mine.countdown[kind]--)
        return;
    nap(random_below(8) ? 5 + random_below(80) : 300);
    if (mine.gap[kind] < 1 << 24)
        mine.gap[kind] += mine.gap[kind] / 3 + 1;
    mine.countdown[kind] = random_below(mine.gap[kind]);
}

void jitter(void) { maybe_delay(AT_CALLS); }

bool jitter_wakes_spuriously(void) { return wakes_spuriously && random_below(8) == 0; }

/* Called at each basic block under -fsanitize-coverage=trace-pc. */
void __sanitizer_cov_trace_pc(void);
void __sanitizer_cov_trace_pc(void)
{
    member *self = crew_self;
    if (!self)
        return;
    /* Relaxed, pairing with nothing: where to say that a spinning thread is. */
    atomic_store_explicit(&self->frames[0], CALLER, memory_order_relaxed);
    atomic_store_explicit(&self->frames[1], 0, memory_order_relaxed);
    maybe_delay(AT_BLOCKS);
}
