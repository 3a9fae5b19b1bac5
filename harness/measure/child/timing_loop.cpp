#include "measure/child/timing_loop.h"

#include <benchmark/benchmark.h>

#include <chrono>
#include <utility>

namespace
{

/* Keeps the one row, and prints nothing. */
struct collector : benchmark::BenchmarkReporter {
    timing measured{};

    bool ReportContext(const Context &) override { return true; }

    void ReportRuns(const std::vector<Run> &runs) override
    {
        for (const Run &run : runs)
            if (run.run_type == Run::RT_Iteration)
                measured = {static_cast<uint64_t>(run.iterations), run.GetAdjustedRealTime(),
                            run.GetAdjustedCPUTime()};
    }
};

double unpaused_upkeep_ns;

/* The real time is read here, so that it holds neither the upkeep nor the CPU clock's system calls.
 * The first iteration has been prepared. */
bool run_iterations(benchmark::State &state, const timed_steps &steps)
{
    using clock = std::chrono::steady_clock;
    auto left = state.max_iterations;
    clock::time_point end;
    bool paused = true;
    steps.before_cpu_reading(steps.data);
    for ([[maybe_unused]] auto iteration : state) {
        const clock::time_point start = clock::now();
        steps.iterate(steps.data);
        const clock::time_point last_end = std::exchange(end, clock::now());
        if (!paused)
            unpaused_upkeep_ns +=
                std::chrono::duration<double, std::nano>(start - last_end).count();
        const bool is_last = --left == 0;
        paused = is_last || !steps.upkeep_is_brief;
        if (paused) {
            steps.before_cpu_reading(steps.data);
            state.PauseTiming();
        }
        state.SetIterationTime(std::chrono::duration<double>(end - start).count());
        if (!steps.check(steps.data) || (!is_last && !steps.prepare(steps.data))) {
            state.SkipWithError("stopped");
            return false;
        }
        if (paused) {
            steps.before_cpu_reading(steps.data);
            state.ResumeTiming();
        }
    }
    return true;
}

const timed_steps *current_steps;
/* The library reports success after a skip and when nothing ran, so we keep our own word. */
bool completed;

void run_current(benchmark::State &state)
{
    if (current_steps->prepare(current_steps->data))
        completed = run_iterations(state, *current_steps);
    else
        state.SkipWithError("stopped");
}

auto *const registered = benchmark::RegisterBenchmark("sample", run_current) -> Repetitions(1)
                             -> UseManualTime() -> MeasureProcessCPUTime()
                                 -> Unit(benchmark::kNanosecond);

} // namespace

bool timing_loop_run(const timed_steps *steps, uint64_t iterations, timing *measured)
{
    current_steps = steps;
    completed = false;
    unpaused_upkeep_ns = 0;
    registered->Iterations(static_cast<benchmark::IterationCount>(iterations));
    collector rows;
    benchmark::RunSpecifiedBenchmarks(&rows, "sample");
    *measured = rows.measured;
    measured->upkeep_ns = unpaused_upkeep_ns / static_cast<double>(iterations);
    measured->pauses = steps->upkeep_is_brief ? 1 / static_cast<double>(iterations) : 1;
    return completed && measured->iterations == iterations;
}
