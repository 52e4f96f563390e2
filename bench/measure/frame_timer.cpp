#include "bench/measure/frame_timer.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

struct frame_timer {
    benchmark::State &state;
};

namespace
{

struct collector final : benchmark::BenchmarkReporter {
    double cpu_seconds = 0;
    bool reported = false;

    bool ReportContext(const Context & /*context*/) override
    {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override
    {
        for (const Run &run : runs) {
            cpu_seconds += run.cpu_accumulated_time;
            reported = true;
        }
    }
};

// Google Benchmark takes a flag's default from its BENCHMARK_ variable before main, so the only way to
// ignore the variables is to give the flags. A release passes over those that it does not know.
bool override_environment()
{
    static std::vector<std::string> words = {"overlap",
                                             "--benchmark_list_tests=false",
                                             "--benchmark_dry_run=false",
                                             "--benchmark_min_warmup_time=0",
                                             "--benchmark_repetitions=1",
                                             "--benchmark_report_aggregates_only=false",
                                             "--benchmark_display_aggregates_only=false",
                                             "--benchmark_perf_counters=",
                                             "--benchmark_out=",
                                             "--benchmark_out_format=json",
                                             "--benchmark_format=console",
                                             "--benchmark_color=false",
                                             "--benchmark_time_unit=ms",
                                             "--v=0"};
    std::vector<char *> arguments(words.size());
    std::transform(words.begin(), words.end(), arguments.begin(), [](auto &word) { return word.data(); });
    int count = static_cast<int>(arguments.size());
    benchmark::Initialize(&count, arguments.data());
    return true;
}

} // namespace

bool time_frames(int64_t count, frame_function *frame, void *context, double *cpu_seconds)
{
    [[maybe_unused]] static const bool once = override_environment();
    bool failed = false;
    auto loop = [&](benchmark::State &state) {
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
    };
    // A replay cannot be entered twice, so the frames are counted out. The registry owns the benchmark.
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks)
    benchmark::RegisterBenchmark("frames", loop)->Iterations(count)->UseManualTime()->MeasureProcessCPUTime();
    collector runs;
    benchmark::RunSpecifiedBenchmarks(&runs, "frames");
    benchmark::ClearRegisteredBenchmarks();
    *cpu_seconds += runs.cpu_seconds;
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
