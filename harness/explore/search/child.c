/* The child program: a search that ends in a pass or one finding, or a replay. */
#include "explore/core/image.h"
#include "explore/core/spin.h"
#include "explore/memory/shadow.h"
#include "explore/search/campaign.h"
#include "explore/search/guard.h"
#include "explore/search/minimise.h"
#include "explore/search/random.h"
#include "explore/search/referee.h"
#include "explore/search/report.h"
#include "explore/search/token.h"
#include "explore/start/start.h"

#include <stdio.h>

#define LONGEST_TYPED_SCRIPT 24 /* deviations */

static script schedule;

/* Minimising is exact too, so a recipe leads to the very script that was reported. */
static bool rebuild_from_recipe(const char *token, run_settings *settings)
{
    recipe origin;
    if (!recipe_read(token, &origin) || origin.patience >= PATIENCE_LEVELS ||
        origin.membarrier > MEMBARRIER_GRANTED)
        return false;
    settings->stale_loads = origin.stale_loads;
    settings->membarrier = (membarrier_policy)origin.membarrier;
    verdict result = run_schedule(settings, at_random(origin.seed, origin.length, origin.patience));
    script_copy(&schedule, &choices.taken);
    if (result == VERDICT_FAULT)
        minimise(settings, last_symptom(), &schedule);
    return true;
}

static void replay(const protocol_request *request, run_settings *settings)
{
    guard_start(!request->trap);
    settings->scene = request->scenarios[0];
    settings->stale_loads = true; /* only the script asks for any */
    if (!token_read(request->replay, &schedule) && !rebuild_from_recipe(request->replay, settings))
        protocol_refuse("the schedule in this token is not one of explore's");
    bool found = run_schedule(settings, follow(&schedule)) == VERDICT_FAULT;
    if (found) {
        run_settings hasty = hasty_settings(settings, last_symptom());
        outcome.trap = request->trap;
        if (!report_schedule(&hasty, &schedule, request->replay))
            protocol_unchecked("the schedule fails only some of the time");
    }
    if (!found && outcome.verdict == VERDICT_ABANDONED)
        protocol_unchecked(outcome.message);
    if (!found && choices.taken.count < schedule.count)
        protocol_remark("The schedule no longer fits the pool, which must have changed. Run the "
                        "whole check again.");
    protocol_covered(settings->scene, 1, -1);
}

/* To need membarrier is no fault, in a pool that makes no promise to do without it. */
static bool needs_membarrier(const protocol_request *request, run_settings settings)
{
    if (subject.offers & NEEDS_LIBRARY)
        return false;
    settings.scene = request->scenarios[0];
    settings.membarrier = MEMBARRIER_REFUSED;
    return run_schedule(&settings, NULL) != VERDICT_PASSED && world.membarrier_asked;
}

static void report_fault(const run_settings *settings, const recipe *origin)
{
    static char token[MAX_TOKEN_SIZE];
    symptom seen = last_symptom();
    char cause[sizeof outcome.message + 256];
    snprintf(cause, sizeof cause,
             "a schedule failed (%s), but does not replay: the pool depends on something that "
             "explore does not control, such as an uninitialised variable or rdtsc in assembly",
             outcome.message);
    script_copy(&schedule, &choices.taken);
    minimise(settings, seen, &schedule);
    if (schedule.count > LONGEST_TYPED_SCRIPT && origin->seed)
        recipe_write(origin, token);
    else
        token_write(&schedule, token);
    run_settings hasty = hasty_settings(settings, seen);
    if (!referee_confirms(&hasty, seen, &schedule) || !report_schedule(&hasty, &schedule, token))
        protocol_unchecked(cause);
}

static void search(const protocol_request *request, run_settings *settings)
{
    referee_start();
    guard_start(true);
    if (needs_membarrier(request, *settings))
        settings->membarrier = MEMBARRIER_GRANTED;
    recipe origin = {0};
    if (campaign_finds_fault(request, settings, &origin))
        report_fault(settings, &origin);
}

EXPORT(_Noreturn void, explore_main, int argc, char **argv, void (*caller)(int, char **),
       bool built_by_gcc)
{
    plain_reads_may_be_atomic = built_by_gcc;
    runs_prepare(caller);
    const protocol_request *request = protocol_begin(argc, argv, NEEDS_FAILURES);
    image_save_statics();
    run_settings settings = {.stale_loads = request->weak_memory};
    if (request->replay)
        replay(request, &settings);
    else
        search(request, &settings);
    protocol_end();
}
