#include "explore/search/campaign.h"

#include "explore/calls/wait.h"
#include "explore/core/region.h"
#include "explore/core/spin.h"
#include "explore/search/exhaustive.h"
#include "explore/search/random.h"

#include <stdio.h>

/* A lane is a strategy: random with one level of patience, or exhaustive. Each lane shares its
 * effort among the scenarios, so that a costly one starves no scenario of the cheap ones. */
enum { EXHAUSTIVE_LANE = PATIENCE_LEVELS, LANES };

#define BATCH_EFFORT 50000
#define MAX_PATIENCE_WHEN_LARGE 2

typedef struct scenario_progress {
    const scenario *scene;
    uint64_t schedules, abandoned;
    uint64_t spent[LANES]; /* effort, over the scenario's weight */
    unsigned length;       /* choices in a recent schedule */
    exhaustive_search *exhaustive;
} scenario_progress;

typedef struct campaign {
    const protocol_request *request;
    run_settings *settings;
    recipe *origin;
    scenario_progress progress[PROTOCOL_MAX_SCENARIOS];
    uint64_t spent[LANES]; /* effort, over the lane's weight */
    bit_set patience_needed;
    uint64_t random, schedules, deadline_ms;
    char abandoned_because[sizeof outcome.message];
} campaign;

static uint64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static bool has_enough_schedules(const campaign *self)
{
    return self->request->schedules && self->schedules >= self->request->schedules;
}

static bool is_over(const campaign *self)
{
    return has_enough_schedules(self) || (self->request->time_ms && now_ms() >= self->deadline_ms);
}

static unsigned lane_weight(const campaign *self, unsigned lane)
{
    if (lane == EXHAUSTIVE_LANE)
        return 4;
    return lane == 0 || self->patience_needed & bit(lane) ? 8 : 1;
}

static unsigned scenario_weight(const scenario *scene)
{
    return (scene->size == SCENARIO_LARGE ? 1U : 3U) * (1 + scene->emphasis);
}

static bool takes_part(const scenario_progress *progress, unsigned lane)
{
    if (lane == EXHAUSTIVE_LANE)
        return progress->exhaustive && !progress->exhaustive->stopped;
    return progress->scene->size != SCENARIO_LARGE || lane <= MAX_PATIENCE_WHEN_LARGE;
}

static scenario_progress *most_behind(campaign *self, unsigned lane)
{
    scenario_progress *behind = NULL;
    for (size_t i = 0; i < self->request->scenario_count; i++) {
        scenario_progress *one = &self->progress[i];
        if (takes_part(one, lane) && (!behind || one->spent[lane] < behind->spent[lane]))
            behind = one;
    }
    return behind;
}

static bool account_for(campaign *self, scenario_progress *progress, verdict result)
{
    if (result == VERDICT_ABANDONED) {
        progress->abandoned++;
        snprintf(self->abandoned_because, sizeof self->abandoned_because, "%s", outcome.message);
    } else {
        progress->schedules++;
    }
    self->schedules++;
    self->patience_needed |= bit(spin.patience_needed);
    return result == VERDICT_FAULT;
}

static bool run_batch(campaign *self, scenario_progress *progress, unsigned lane)
{
    uint64_t effort = 0;
    self->settings->scene = progress->scene;
    while (effort < BATCH_EFFORT && takes_part(progress, lane) && !has_enough_schedules(self)) {
        verdict result;
        if (lane == EXHAUSTIVE_LANE) {
            self->origin->seed = 0;
            result = exhaustive_run_next(progress->exhaustive, self->settings);
        } else {
            uint64_t seed = next_random(&self->random);
            *self->origin = (recipe){seed, progress->length, lane, self->settings->stale_loads,
                                     self->settings->membarrier};
            result = run_schedule(self->settings, at_random(seed, progress->length, lane));
            progress->length = choices.asked;
        }
        if (account_for(self, progress, result))
            return true;
        effort += run_cost();
    }
    progress->spent[lane] += effort / scenario_weight(progress->scene);
    self->spent[lane] += effort / lane_weight(self, lane);
    return false;
}

/* The usual schedule of each scenario comes first, whatever the limits. */
static bool run_each_once(campaign *self)
{
    for (size_t i = 0; i < self->request->scenario_count; i++) {
        self->settings->scene = self->progress[i].scene;
        if (account_for(self, &self->progress[i], run_schedule(self->settings, NULL)))
            return true;
    }
    return false;
}

static bool run_until_over(campaign *self)
{
    while (!is_over(self)) {
        unsigned lane = 0;
        for (unsigned other = 1; other < LANES; other++)
            if (self->spent[other] < self->spent[lane])
                lane = other;
        scenario_progress *progress = most_behind(self, lane);
        if (!progress)
            self->spent[lane] = UINT64_MAX;
        else if (run_batch(self, progress, lane))
            return true;
    }
    return false;
}

static void report_coverage(const campaign *self)
{
    for (size_t i = 0; i < self->request->scenario_count; i++) {
        const scenario_progress *one = &self->progress[i];
        protocol_covered(one->scene, one->schedules,
                         one->exhaustive ? (int)one->exhaustive->bound - 1 : -1);
    }
    blocking_calls_report();
}

/* A scenario that always went past a limit has not been checked. */
static void report_abandoned(const campaign *self)
{
    for (size_t i = 0; i < self->request->scenario_count; i++) {
        const scenario_progress *one = &self->progress[i];
        if (!one->abandoned)
            continue;
        bool unchecked = !one->schedules && one->scene->size != SCENARIO_LARGE;
        char text[sizeof self->abandoned_because + 128];
        snprintf(text, sizeof text, "explore gave up on %s schedules of %s, since %s",
                 one->schedules ? "some" : "all", one->scene->name, self->abandoned_because);
        if (unchecked)
            protocol_unchecked(text);
        protocol_remark(text);
    }
}

bool campaign_finds_fault(const protocol_request *request, run_settings *settings, recipe *origin)
{
    static campaign self;
    self = (campaign){.request = request,
                      .settings = settings,
                      .origin = origin,
                      .random = request->seed,
                      .deadline_ms = now_ms() + request->time_ms};
    self.random = next_random(&self.random);
    unsigned small = 0, parts = request->parts ? request->parts : 1;
    for (size_t i = 0; i < request->scenario_count; i++) {
        self.progress[i].scene = request->scenarios[i];
        if (request->scenarios[i]->size == SCENARIO_SMALL && small++ % parts == request->part)
            self.progress[i].exhaustive = region_reserve(0, sizeof(exhaustive_search));
    }
    bool found = run_each_once(&self) || run_until_over(&self);
    report_coverage(&self);
    if (!found)
        report_abandoned(&self);
    return found;
}
