#include "measure/child/timing_loop.h"

#include <benchmark/benchmark.h>

#include <chrono>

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

/* The real time is read here, so that it holds neither the pauses nor the CPU clock's system calls.
 * The first iteration has been prepared. */
bool run_iterations(benchmark::State &state, const timed_steps &steps)
{
    using clock = std::chrono::steady_clock;
    auto left = state.max_iterations;
    steps.before_cpu_reading(steps.data);
    for ([[maybe_unused]] auto iteration : state) {
        const clock::time_point start = clock::now();
        steps.iterate(steps.data);
        const std::chrono::duration<double> elapsed = clock::now() - start;
        steps.before_cpu_reading(steps.data);
        state.PauseTiming();
        state.SetIterationTime(elapsed.count());
        if (!steps.check(steps.data) || (--left > 0 && !steps.prepare(steps.data))) {
            state.SkipWithError("stopped");
            return false;
        }
        steps.before_cpu_reading(steps.data);
        state.ResumeTiming();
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
    registered->Iterations(static_cast<benchmark::IterationCount>(iterations));
    collector rows;
    benchmark::RunSpecifiedBenchmarks(&rows, "sample");
    *measured = rows.measured;
    return completed && measured->iterations == iterations;
}
