/* Runs the scenarios on real threads, again and again, until the time or the count is reached. */
#include "verify/threads/threads.h"

#include "verify/child/request.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>

#define LONGEST_RUN_MS 500

static const protocol_request *request;
static const scenario *_Atomic scene;
static _Atomic uint64_t seed_of_run;
static _Atomic uint64_t start_of_run;
static uint64_t choices;
static char schedule[17];

/* SplitMix64. */
uint64_t random_next(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

uint64_t run_seed(void) { return seed_of_run; }

unsigned engine_choose(unsigned count) { return (unsigned)(random_next(&choices) % count); }

void run_fails(finding_kind kind, unsigned waiver, const char *message)
{
    static atomic_flag failing = ATOMIC_FLAG_INIT;
    spin_lock(&failing);
    protocol_finding(kind, scene, waiver, schedule, message);
}

void run_ends(void)
{
    if (request->trap)
        raise(SIGTRAP);
    if (in_forked_child)
        system_call(SYS_exit_group, EXIT_FAILURE);
    protocol_end();
}

void run_fails_at(finding_kind kind, const char *message, const void *frame)
{
    uintptr_t frames[CREW_FRAMES];
    char name[32];
    member_name(crew_self, name);
    run_fails(kind, 0, message);
    protocol_thread(name, "does this", frames, crew_backtrace(frame, frames));
    run_ends();
}

void engine_broken(unsigned waiver, const char *message)
{
    uintptr_t frames[CREW_FRAMES];
    char name[32];
    member_name(crew_self, name);
    run_fails(FINDING_BROKEN_PROMISE, waiver, message);
    protocol_thread(name, "noticed it", frames, crew_backtrace(HERE, frames));
    run_ends();
}

static uint64_t microseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

uint64_t run_elapsed_ms(void) { return (microseconds_now() - start_of_run) / 1000; }
uint64_t run_time_limit_ms(void) { return request->replay ? 0 : request->time_ms; }

bool engine_run_is_overdue(void)
{
    uint64_t limit = run_time_limit_ms();
    return run_elapsed_ms() >= (limit && limit < 8 * LONGEST_RUN_MS ? limit / 8 : LONGEST_RUN_MS);
}

/* Returns the time that it took. The seed fixes the scenario's choices; delays differ by attempt.
 */
static uint64_t run_once(const scenario *chosen, uint64_t seed, uint64_t attempt)
{
    uint64_t start = microseconds_now();
    start_of_run = start;
    scene = chosen;
    choices = seed;
    seed_of_run = seed + attempt;
    snprintf(schedule, sizeof schedule, "%" PRIx64, seed);
    jitter_start(seed);
    progress_made++;
    protocol_running(chosen, schedule);
    chosen->run();
    protocol_covered(chosen, 1, -1);
    return microseconds_now() - start + 1;
}

static bool may_go_on(uint64_t runs, uint64_t start)
{
    return (!request->schedules || runs < request->schedules) &&
           (!request->time_ms || microseconds_now() - start < request->time_ms * 1000);
}

/* Real threads repeat a schedule only by chance, so this tries until the limit. */
static void replay(void)
{
    char *end;
    uint64_t seed = strtoull(request->replay, &end, 16), start = microseconds_now(), attempt = 0;
    if (*end || end == request->replay)
        protocol_refuse("the token's schedule is damaged");
    do
        run_once(request->scenarios[0], seed, attempt);
    while (may_go_on(++attempt, start));
}

/* The parts share the first pass. After it, each scenario gets the same time. */
static void search(void)
{
    uint64_t spent[PROTOCOL_MAX_SCENARIOS] = {0};
    uint64_t seeds = request->seed, start = microseconds_now(), runs = 0;
    for (size_t i = request->part; i < request->scenario_count; i += request->parts, runs++)
        spent[i] = run_once(request->scenarios[i], random_next(&seeds), 0);
    for (; may_go_on(runs, start); runs++) {
        size_t next = 0;
        for (size_t i = 0; i < request->scenario_count; i++) {
            bool is_first_run_elsewhere =
                !spent[i] && request->scenarios[i]->size == SCENARIO_LARGE;
            if (is_first_run_elsewhere)
                spent[i] = 20000;
            if (spent[i] < spent[next])
                next = i;
        }
        spent[next] += run_once(request->scenarios[next], random_next(&seeds), 0);
    }
}

/* On a thread of its own, whose stack is large enough whatever the user's limit. */
static void *run_scenarios(void *argv)
{
    crew_adopt_main(HERE);
    watchdog_start();
    if (request_argument(argv, ARGUMENT_CANARY)) {
        const scenario canary = {"canary", "the sanitizer works", the_sanitizer.canary};
        run_once(&canary, 0, 0);
    } else if (request->replay) {
        replay();
    } else {
        search();
    }
    protocol_end();
}

int __real_pthread_join(pthread_t, void **);

int main(int argc, char **argv)
{
    bool is_prebuilt = request_argument(argv, ARGUMENT_PLUGIN);
    bool has_workloads = engine_run_workloads && !request_argument(argv, ARGUMENT_VARIANT);
    request = protocol_begin(argc, argv,
                             the_sanitizer.offers | NEEDS_REAL_THREADS |
                                 (is_prebuilt ? 0U : NEEDS_FAILURES) |
                                 (has_workloads ? NEEDS_WORKLOADS : 0U));
    prctl(PR_SET_TIMERSLACK, 1000UL);
    return __real_pthread_join(start_bystander(run_scenarios, argv), NULL);
}
