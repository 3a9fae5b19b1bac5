#include "kit/feed.h"

#include "kit/memory.h"
#include "kit/semaphores.h"
#include "kit/submit.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Producers live as long as the pool, so that no iteration pays for starting threads. */
typedef struct producer {
    workload_run *run;
    unsigned index;
    pthread_t thread;
    sem_t go, done;
    bool stop;
} producer;

void feed_demand(workload_demands *demands, const pb_value *from, double queued)
{
    static const unsigned needs[] = {[FEED_AUTO] = NEEDS_SUBMIT,
                                     [FEED_OUTSIDE] = NEEDS_OUTSIDE_SUBMIT,
                                     [FEED_INSIDE] = NEEDS_NESTED_SUBMIT};
    demands->needs |= needs[from->integer] | NEEDS_EVERY_TASK;
    demands->bytes += queued * MEMORY_PER_QUEUED_TASK;
}

bool feed_is_inside(const workload_run *run, feed_source from)
{
    return from == FEED_INSIDE || (run->promises.traits & PB_TRAIT_INSIDE_ONLY);
}

static void submit_share(const workload_run *run, unsigned index)
{
    const feed_plan *plan = &((feed *)run->state)->plan;
    pb_pool *pool = run->pool;
    pb_task_fn task = plan->task;
    uint64_t end = plan->submitted * (index + 1) / plan->producers;
    for (uint64_t number = plan->submitted * index / plan->producers; number < end; number++)
        submit_outside(pool, task, (void *)(uintptr_t)number);
}

static void submit_all_inside(void *arg)
{
    const workload_run *run = arg;
    const feed_plan plan = ((feed *)run->state)->plan;
    pb_pool *pool = run->pool;
    for (uint64_t number = 0; number < plan.submitted; number++)
        submit_child(pool, plan.task, (void *)(uintptr_t)number);
}

static void *produce(void *arg)
{
    producer *self = arg;
    for (semaphore_take(&self->go); !self->stop; semaphore_take(&self->go)) {
        submit_share(self->run, self->index);
        sem_post(&self->done);
    }
    return NULL;
}

static void start_helpers(workload_run *run, feed *state)
{
    state->helpers = workload_allocate(run, state->plan.producers - 1, sizeof(producer));
    for (; state->helpers && state->helper_count + 1 < state->plan.producers;
         state->helper_count++) {
        producer *helper = &state->helpers[state->helper_count];
        *helper = (producer){run, .index = state->helper_count + 1};
        sem_init(&helper->go, 0, 0);
        sem_init(&helper->done, 0, 0);
        int error = pthread_create(&helper->thread, NULL, produce, helper);
        if (error) {
            answer_give_verdict(&run->answer, ANSWER_FAILED, "no thread for a producer: %s",
                                strerror(error));
            return;
        }
    }
}

void feed_set_up(workload_run *run, feed_plan plan)
{
    feed *state = run->state;
    bool inside = feed_is_inside(run, plan.from);
    plan.from = inside ? FEED_INSIDE : FEED_OUTSIDE;
    if (plan.producers == 0)
        plan.producers = 1;
    state->plan = plan;
    state->expected = tally_of_numbers(plan.submitted + plan.spawned);
    if (workload_start_pool(run, (pb_config){.caller_enters = inside}) && !inside) {
        run->answer.busy_threads += plan.producers;
        start_helpers(run, state);
    }
}

void feed_iterate(workload_run *run)
{
    feed *state = run->state;
    if (state->plan.from == FEED_INSIDE) {
        pb_enter(run->pool, submit_all_inside, run);
    } else {
        for (unsigned i = 0; i < state->helper_count; i++)
            sem_post(&state->helpers[i].go);
        submit_share(run, 0);
        for (unsigned i = 0; i < state->helper_count; i++)
            semaphore_take(&state->helpers[i].done);
    }
    pb_wait_idle(run->pool);
}

void feed_check(workload_run *run) { tally_check(&run->answer, ((feed *)run->state)->expected); }

void feed_tear_down(workload_run *run)
{
    feed *state = run->state;
    for (unsigned i = 0; i < state->helper_count; i++) {
        producer *helper = &state->helpers[i];
        helper->stop = true;
        sem_post(&helper->go);
        pthread_join(helper->thread, NULL);
        sem_destroy(&helper->go);
        sem_destroy(&helper->done);
    }
    free(state->helpers);
}
