#include "bench/measure/frame_timer.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>

struct frame_timer {
    benchmark::State &state;
};

namespace
{

struct collector final : benchmark::BenchmarkReporter {
    frame_means means{};
    bool reported = false;

    bool ReportContext(const Context & /*context*/) override
    {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override
    {
        for (const Run &run : runs) {
            auto frames = static_cast<double>(run.iterations);
            means = {run.real_accumulated_time / frames, run.cpu_accumulated_time / frames};
            reported = true;
        }
    }
};

struct frame_loop final : benchmark::Fixture {
    frame_function *frame;
    void *context;
    bool &failed;

    frame_loop(frame_function *frame, void *context, bool &failed)
        : frame(frame), context(context), failed(failed)
    {
        SetName("frames");
    }

    void BenchmarkCase(benchmark::State &state) override
    {
        frame_timer timer{state};
        while (state.KeepRunning()) {
            double seconds = 0;
            state.PauseTiming();
            failed = !frame(context, &timer, &seconds);
            state.ResumeTiming();
            if (failed)
                state.SkipWithError("the frame failed");
            else
                state.SetIterationTime(seconds);
        }
    }
};

} // namespace

bool time_frames(int64_t count, frame_function *frame, void *context, frame_means *means)
{
    // A replay cannot be entered twice, so the frames are counted out and all else that would repeat
    // them is pinned, whatever BENCHMARK_ variables the environment has. The registry owns the loop.
    bool failed = false;
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks)
    benchmark::internal::RegisterBenchmarkInternal(new frame_loop(frame, context, failed))
        ->Iterations(count)
        ->Repetitions(1)
        ->UseManualTime()
        ->MeasureProcessCPUTime();
    collector runs;
    benchmark::RunSpecifiedBenchmarks(&runs, "frames");
    benchmark::ClearRegisteredBenchmarks();
    *means = runs.means;
    return runs.reported && !failed;
}

void resume_timer(frame_timer *timer)
{
    if (timer)
        timer->state.ResumeTiming();
}

void pause_timer(frame_timer *timer)
{
    if (timer)
        timer->state.PauseTiming();
}

void describe_processors(machine *host)
{
    const benchmark::CPUInfo &cpu = benchmark::CPUInfo::Get();
    host->cpus = static_cast<uint32_t>(cpu.num_cpus);
    host->mhz = cpu.cycles_per_second / 1e6;
    host->frequency_scaling = cpu.scaling == benchmark::CPUInfo::ENABLED;
    std::copy_n(cpu.load_avg.begin(), std::min(cpu.load_avg.size(), std::size(host->load)), host->load);
    host->cache_count = std::min<size_t>(cpu.caches.size(), MAX_CACHES);
    for (size_t i = 0; i < host->cache_count; i++) {
        const benchmark::CPUInfo::CacheInfo &cache = cpu.caches[i];
        host->caches[i] = {"", cache.level, cache.size, cache.num_sharing};
        std::snprintf(host->caches[i].type, WORD_ROOM, "%s", cache.type.c_str());
    }
}
