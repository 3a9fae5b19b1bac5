#include "measure/child/measurement.h"

#include "kit/clock.h"
#include "measure/child/timing_loop.h"
#include "measure/child/usage.h"
#include "measure/describe.h"
#include "measure/percentiles.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A cold start costs some milliseconds of CPU. That is lost in an iteration that dwarfs the warm-up
 * that was asked for, or in a shorter one that mostly waits. */
#define LONG_ITERATION_NS(warm_up_ns) fmin(5e8, fmax(1e8, 50 * (warm_up_ns)))
#define LONG_WAIT_NS 5e7

/* Stopping the CPU clock takes a system call for each thread. With dozens of them that is long
 * enough for a pool to fall asleep, so it is not done for an upkeep shorter than this. */
#define BRIEF_UPKEEP_NS 2e4

enum { MOST_TIMELINE_SPANS = 20000, MOST_GROWTH = 100 };
enum { CALIBRATIONS = 3, CALIBRATION_ITERATIONS = 8 };

static bool prepare(void *run) { return workload_prepare(run); }
static void iterate(void *run) { workload_iterate(run); }
static bool check(void *run) { return workload_check(run); }

static void before_cpu_reading(void *run)
{
    (void)run;
    cpu_clocks_flush();
}

static bool time_iterations(workload_run *run, uint64_t iterations, bool upkeep_is_brief,
                            timing *measured)
{
    cpu_clocks_list();
    timed_steps steps = {prepare, iterate, check, before_cpu_reading, run, upkeep_is_brief};
    return timing_loop_run(&steps, iterations, measured);
}

static bool needs_no_warm_up(const timing *first, double warm_up_ns)
{
    return first->wall_ns >= LONG_ITERATION_NS(warm_up_ns) ||
           (first->wall_ns >= LONG_WAIT_NS && first->cpu_ns < first->wall_ns / 4);
}

/* Returns the least time that a preparation and a check took together. Noise only adds to it. */
static double warm_up(workload_run *run, int64_t deadline_ns)
{
    double least_upkeep_ns = INFINITY;
    for (int64_t start; (start = clock_now_ns()) < deadline_ns && workload_prepare(run);) {
        int64_t prepared = clock_now_ns();
        workload_iterate(run);
        int64_t iterated = clock_now_ns();
        if (!workload_check(run))
            break;
        least_upkeep_ns =
            fmin(least_upkeep_ns, (double)(prepared - start + clock_now_ns() - iterated));
    }
    return least_upkeep_ns;
}

static void add_batch(timing *total, timing batch)
{
    total->iterations += batch.iterations;
    double share = (double)batch.iterations / (double)total->iterations;
    total->wall_ns += share * (batch.wall_ns - total->wall_ns);
    total->cpu_ns += share * (batch.cpu_ns - total->cpu_ns);
    total->upkeep_ns += share * (batch.upkeep_ns - total->upkeep_ns);
    total->pauses += share * (batch.pauses - total->pauses);
}

/* Each batch is sized by those before it, since a cold iteration says little of the warm ones. */
static bool time_for(workload_run *run, double wanted_ns, bool upkeep_is_brief, timing *total)
{
    int64_t start = clock_now_ns();
    *total = (timing){0};
    for (double count = 1; count >= 1;) {
        timing batch;
        if (!time_iterations(run, (uint64_t)count, upkeep_is_brief, &batch))
            return false;
        add_batch(total, batch);
        double spent = (double)(clock_now_ns() - start), done = (double)total->iterations;
        count = fmin(round((wanted_ns - spent) / (spent / done)), MOST_GROWTH * done);
    }
    return true;
}

static bool do_nothing(void *run) { return run != NULL; }
static void iterate_nothing(void *run) { (void)run; }

/* Reading the CPU clocks itself takes about a microsecond of CPU a pause, and more with many
 * threads. Noise only adds to that, so the least of a few tries is the cost. */
static double cost_of_reading_ns(workload_run *run)
{
    timed_steps steps = {do_nothing, iterate_nothing, do_nothing, before_cpu_reading, run};
    double least = INFINITY;
    timing empty;
    for (int i = 0; i < CALIBRATIONS && timing_loop_run(&steps, CALIBRATION_ITERATIONS, &empty);
         i++)
        least = fmin(least, empty.cpu_ns);
    return isfinite(least) ? least : 0;
}

/* During the upkeep this thread is busy, and so are any that spin. */
static double own_cpu_ns(const timing *measured, double reading_ns)
{
    double cpu_ns = measured->cpu_ns - measured->pauses * reading_ns;
    double busy_cores = fmax(cpu_ns / (measured->wall_ns + measured->upkeep_ns), 1);
    return fmax(cpu_ns - busy_cores * measured->upkeep_ns, 1);
}

static bool measure(workload_run *run, double warm_up_ns, double timed_ns, timing *measured)
{
    int64_t warm_at = clock_now_ns() + (int64_t)warm_up_ns;
    if (!time_iterations(run, 1, false, measured))
        return false;
    if (timed_ns == 0 || needs_no_warm_up(measured, warm_up_ns))
        return true;
    bool upkeep_is_brief = warm_up(run, warm_at) < BRIEF_UPKEEP_NS;
    answer_forget(&run->answer);
    if (run->answer.verdict != ANSWER_RIGHT || !time_for(run, timed_ns, upkeep_is_brief, measured))
        return false;
    measured->cpu_ns = own_cpu_ns(measured, cost_of_reading_ns(run));
    return true;
}

json_t *sample_with_status(cell_status status, const char *reason)
{
    return json_pack("{ss so}", "status", cell_status_name(status), "reason", foreign_text(reason));
}

static json_t *sample_of_verdict(const workload_answer *answer)
{
    static const cell_status statuses[] = {[ANSWER_RIGHT] = CELL_OK,
                                           [ANSWER_WRONG] = CELL_WRONG,
                                           [ANSWER_UNSUPPORTED] = CELL_UNSUPPORTED,
                                           [ANSWER_FAILED] = CELL_FAILED};
    if (answer->verdict != ANSWER_RIGHT)
        return sample_with_status(statuses[answer->verdict], answer->reason);
    json_t *sample = sample_with_status(CELL_OK, NULL);
    json_object_update_new(sample, json_pack("{sI so sI si}", "tasks", (json_int_t)answer->tasks,
                                             "result", json_sprintf("%" PRIu64, answer->result),
                                             "rejected", (json_int_t)answer->rejected,
                                             "busy_threads", (int)answer->busy_threads));
    return sample;
}

static void add_events(json_t *sample, const answer_events *events, size_t most)
{
    size_t kept = events->count < most ? events->count : most;
    json_t *rows = json_array();
    for (const answer_event *event = events->items; json_array_size(rows) < kept; event++)
        if (json_array_append_new(rows, json_pack("[s i I I]", event->name, (int)event->lane,
                                                  (json_int_t)event->start_ns,
                                                  (json_int_t)event->end_ns)) != 0)
            break;
    uint64_t left_out = events->left_out + events->count - json_array_size(rows);
    json_object_update_new(
        sample, json_pack("{so sI}", "events", rows, "events_left_out", (json_int_t)left_out));
}

/* json_real gives NULL for a number that is not finite, which leaves the metric out. */
static void add_metrics(json_t *sample, const workload_answer *answer)
{
    json_t *metrics = json_object(), *histograms = json_object();
    for (size_t i = 0; i < answer->histogram_count; i++) {
        const answer_histogram *named = &answer->histograms[i];
        if (named->values->count == 0)
            continue;
        json_object_set_new(histograms, named->name, histogram_to_json(named->values));
        for (unsigned s = 0; s < STATISTIC_COUNT; s++)
            json_object_set_new(metrics, name_statistic(named->name, s).text,
                                json_real(histogram_statistic(named->values, s)));
    }
    for (size_t i = 0; i < answer->metric_count; i++)
        json_object_set_new(metrics, answer->metrics[i].name, json_real(answer->metrics[i].value));
    json_object_set_new(sample, "metrics", metrics);
    json_object_set_new(sample, "histograms", histograms);
}

json_t *measure_job(const job *work, double warm_up_seconds, double timed_seconds)
{
    workload_run run;
    timing measured = {0};
    bool timed = workload_open(&run, work->kind, work->values, work->factory, OBSERVE_NOTHING) &&
                 measure(&run, warm_up_seconds * 1e9, timed_seconds * 1e9, &measured);
    double peak = peak_rss_kib();
    if (workload_close(&run) && !timed)
        answer_give_verdict(&run.answer, ANSWER_FAILED,
                            "Google Benchmark measured nothing; is a BENCHMARK_ variable set?");
    json_t *sample = sample_of_verdict(&run.answer);
    if (run.answer.verdict == ANSWER_RIGHT) {
        json_object_update_new(sample, json_pack("{sI sf sf sf}", "iterations",
                                                 (json_int_t)measured.iterations, "real_time",
                                                 fmax(measured.wall_ns, 1), "cpu_time",
                                                 measured.cpu_ns, "peak_rss_kib", peak));
        add_metrics(sample, &run.answer);
        add_events(sample, &run.answer.events, ANSWER_MAX_EVENTS);
    }
    answer_free(&run.answer);
    return sample;
}

static int by_start(const void *a, const void *b)
{
    const answer_event *left = a, *right = b;
    return (left->start_ns > right->start_ns) - (left->start_ns < right->start_ns);
}

json_t *observe_job(const job *work, bool timeline)
{
    workload_answer answer =
        workload_run_untimed(work->kind, work->values, work->factory,
                             timeline ? OBSERVE_TIMELINE : OBSERVE_WORKER_LIMIT, 1);
    json_t *sample = sample_of_verdict(&answer);
    if (answer.verdict == ANSWER_RIGHT && answer.timeline.count > 0) {
        qsort(answer.timeline.items, answer.timeline.count, sizeof(answer_event), by_start);
        add_events(sample, &answer.timeline, MOST_TIMELINE_SPANS);
    }
    answer_free(&answer);
    return sample;
}
