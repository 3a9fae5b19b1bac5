#include "workload.h"

#include "kit/observer.h"
#include "kit/submit.h"
#include "kit/tally.h"

#include <stdlib.h>

uint64_t workload_progress(void) { return tally_progress(); }

static bool is_right(const workload_run *run) { return run->answer.verdict == ANSWER_RIGHT; }

static bool take_untimed_step(workload_run *run, void (*step)(workload_run *))
{
    if (step && is_right(run))
        step(run);
    run->tallied = tally_count();
    tally_show_life();
    return is_right(run);
}

static void match_needs(workload_run *run)
{
    const pool_factory *factory = &run->factory;
    if (pb_backend_promises(factory->backend, factory->options, factory->workers, &run->promises) !=
        PB_OK) {
        answer_give_verdict(&run->answer, ANSWER_FAILED, "%s", pb_last_error());
        return;
    }
    workload_demands demands = {.needs = run->kind->needs};
    if (run->kind->resolve)
        run->kind->resolve(run->options, &demands);
    const char *unmet = needs_unmet(demands.needs, factory->backend, run->promises);
    if (unmet)
        answer_give_verdict(&run->answer, ANSWER_UNSUPPORTED, "%s", unmet);
}

bool workload_open(workload_run *run, const workload *kind, const pb_value *values,
                   pool_factory factory, workload_observation observation)
{
    if (factory.workers == 0)
        factory.workers = pb_usable_cpus();
    *run = (workload_run){kind, values, factory, .answer.busy_threads = factory.workers};
    tally_take();
    submit_take_refusals();
    match_needs(run);
    if (is_right(run) && observation != OBSERVE_NOTHING &&
        !(run->observer = observer_new(observation == OBSERVE_TIMELINE)))
        answer_give_verdict(&run->answer, ANSWER_FAILED, "out of memory");
    if (is_right(run))
        run->state = workload_allocate(run, 1, kind->state_size);
    return take_untimed_step(run, kind->set_up);
}

bool workload_prepare(workload_run *run)
{
    if (!is_right(run))
        return false;
    workload_answer *answer = &run->answer;
    answer->tasks = answer->result = answer->rejected = 0;
    answer->events.count = answer->events.left_out = 0;
    take_untimed_step(run, run->kind->prepare);
    if (run->observer)
        observer_begin_iteration(run->observer);
    return is_right(run);
}

void workload_iterate(workload_run *run) { run->kind->iterate(run); }

bool workload_check(workload_run *run)
{
    submit_refusals refusals = submit_take_refusals();
    if (refusals.fault != PB_OK)
        answer_give_verdict(&run->answer, ANSWER_WRONG, "a pool in use answered a submit with: %s",
                            pb_status_text(refusals.fault));
    take_untimed_step(run, run->kind->check);
    run->answer.rejected += refusals.count;
    return is_right(run);
}

bool workload_close(workload_run *run)
{
    pb_pool_destroy(run->pool);
    run->pool = NULL;
    if (tally_count() != run->tallied)
        answer_give_verdict(&run->answer, ANSWER_WRONG, "tasks ran after the pool was idle");
    if (run->state && run->kind->tear_down)
        run->kind->tear_down(run);
    if (run->observer)
        observer_finish(run->observer, !(run->promises.lacks & PB_LACKS_WORKER_LIMIT),
                        &run->answer);
    free(run->state);
    run->state = run->observer = NULL;
    return is_right(run);
}

workload_answer workload_run_untimed(const workload *kind, const pb_value *values,
                                     pool_factory factory, workload_observation observation,
                                     unsigned iterations)
{
    workload_run run;
    workload_open(&run, kind, values, factory, observation);
    for (unsigned i = 0; i < iterations && workload_prepare(&run); i++) {
        workload_iterate(&run);
        workload_check(&run);
    }
    workload_close(&run);
    return run.answer;
}

pb_pool *workload_new_pool(workload_run *run, pb_config config)
{
    const pool_factory *factory = &run->factory;
    if (config.workers == 0)
        config.workers = factory->workers;
    pb_pool *pool = NULL;
    pb_status status =
        run->observer
            ? observer_create_pool(run->observer, &pool, factory->backend, factory->options, config)
            : pb_pool_create_from(&pool, factory->backend, factory->options, &config);
    if (status != PB_OK)
        answer_give_verdict(&run->answer, ANSWER_FAILED, "no pool: %s", pb_last_error());
    return pool;
}

bool workload_start_pool(workload_run *run, pb_config config)
{
    run->pool = workload_new_pool(run, config);
    return run->pool != NULL;
}

void *workload_allocate(workload_run *run, size_t count, size_t size)
{
    void *memory = count && size ? calloc(count, size) : malloc(1);
    if (!memory)
        answer_give_verdict(&run->answer, ANSWER_FAILED, "out of memory");
    return memory;
}
