#include "explore/search/run.h"

#include "explore/calls/descriptor.h"
#include "explore/calls/object.h"
#include "explore/core/image.h"
#include "explore/core/machine.h"
#include "explore/core/scheduler.h"
#include "explore/core/spin.h"
#include "explore/core/story.h"
#include "explore/memory/heap.h"
#include "explore/memory/shadow.h"
#include "explore/memory/witness.h"

#include <string.h>

#define SETUP_EFFORT 1000

static void (*startup_constructor)(int, char **);

static void *run_scenario(void *scene)
{
    image_construct(startup_constructor);
    ((const scenario *)scene)->run();
    pass();
}

static void reset(const run_settings *settings, chooser strategy)
{
    memset(&world, 0, offsetof(world_state, counted.chunks));
    world.annotated.width = 0;
    world.membarrier = settings->membarrier;
    trial = settings->trial;
    if (settings->narrate)
        witnessed.count = 0;
    if (trial.kind == TRIAL_SURVEY)
        surveyed.count = 0;
    story_reset(settings->narrate);
    choices_reset(strategy);
    scheduler_reset(settings->livelock_effort ? settings->livelock_effort : LIVELOCK_EFFORT);
    spin_reset();
    timeline_reset();
    heap_reset();
    shadow_reset();
    locations_reset();
    model_reset(settings->stale_loads);
    objects_reset();
    descriptors_reset();
    threads_reset();
}

void runs_prepare(void (*startup)(int, char **))
{
    startup_constructor = startup;
    machine_inspect();
    image_inspect();
    heap_reserve();
    shadow_reserve();
    locations_reserve();
    objects_reserve();
    descriptors_reserve();
    reset(&(run_settings){0}, NULL);
    scheduler_admit(current);
}

verdict run_schedule(const run_settings *settings, chooser strategy)
{
    image_restore_statics();
    reset(settings, strategy);
    outcome_run(thread_start(run_scenario, (void *)settings->scene, false));
    story.recording = false;
    return outcome.verdict;
}

uint64_t run_cost(void) { return SETUP_EFFORT + scheduler.effort + heap.used / 128; }
