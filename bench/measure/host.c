#include "bench/measure/host.h"

#include "bench/measure/frame_timer.h"
#include "bench/workloads/workloads.h"
#include "support/line_reader.h"
#include "support/machine.h"
#include "support/text.h"

#include <math.h>
#include <sys/utsname.h>
#include <time.h>

#ifdef OVERLAP_HAVE_JEMALLOC
#include <jemalloc/jemalloc.h>

double allocated_bytes(void)
{
    // Blocks in a thread's cache count as allocated, and statistics are stale until the epoch is written.
    uint64_t epoch = 1;
    size_t bytes = 0;
    size_t size = sizeof bytes;
    mallctl("thread.tcache.flush", NULL, NULL, NULL, 0);
    mallctl("epoch", NULL, NULL, &epoch, sizeof epoch);
    return mallctl("stats.allocated", &bytes, &size, NULL, 0) == 0 ? (double)bytes : NAN;
}

static void describe_allocator(machine *host)
{
    const char *version = "";
    size_t size = sizeof version;
    mallctl("version", (void *)&version, &size, NULL, 0);
    snprintf(host->allocator, sizeof host->allocator, "jemalloc %.*s", (int)strcspn(version, "-"), version);
}
#else
double allocated_bytes(void)
{
    return NAN;
}

static void describe_allocator(machine *host)
{
    snprintf(host->allocator, sizeof host->allocator, "system allocator");
}
#endif

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

static void describe_cpu(machine *host)
{
    problem ignored;
    line_reader *lines = open_lines("/proc/cpuinfo", &ignored);
    for (text_line line; lines && !*host->cpu && read_line(lines, &line, &ignored) == READ_OK;) {
        char *colon = strchr(line.text, ':');
        if (colon && strncmp(line.text, "model name", strlen("model name")) == 0)
            snprintf(host->cpu, sizeof host->cpu, "%s", trim(colon + 1));
    }
    close_lines(lines);
}

machine describe_machine(void)
{
    machine host = {.usable_cpus = available_cores(), .compiler = COMPILER, .build_type = OVERLAP_BUILD_TYPE};
    snprintf(host.version, sizeof host.version, "%s", ovl_version());
    time_t now = time(NULL);
    struct tm utc;
    strftime(host.date, sizeof host.date, "%Y-%m-%dT%H:%M:%S+00:00", gmtime_r(&now, &utc));
    struct utsname system;
    if (uname(&system) == 0) {
        snprintf(host.host, sizeof host.host, "%s", system.nodename);
        snprintf(host.system, sizeof host.system, "%s %s %s", system.sysname, system.release, system.machine);
    }
    describe_cpu(&host);
    describe_processors(&host);
    describe_allocator(&host);
    return host;
}

// The load is part of the results format: changing it would make old baselines look like drift.
enum {
    LOAD_WORDS = 1 << 19, // 4 MiB, so that it feels neighbours in the shared cache as a frame does
    LOAD_STEPS = 1 << 19
};

// Volatile, so that no compiler can leave the work out.
static volatile uint64_t load_words[LOAD_WORDS];

// A chain of arithmetic, fed by one run of reads in order and one scattered.
static void run_load(void)
{
    uint64_t chain = 0;
    for (uint64_t step = 0; step < LOAD_STEPS; step++)
        chain = splitmix(chain + load_words[step % LOAD_WORDS] + load_words[splitmix(step) % LOAD_WORDS]);
    volatile uint64_t index = chain % LOAD_WORDS;
    (void)load_words[index];
}

static double time_load(uint32_t threads)
{
    (void)threads; // without OpenMP
    double start = seconds_now();
#ifdef _OPENMP
#pragma omp parallel num_threads((int)threads) if (threads > 1)
#endif
    run_load();
    return seconds_now() - start;
}

double machine_speed(uint32_t threads)
{
    for (uint64_t i = 0; i < LOAD_WORDS; i++)
        load_words[i] = i; // pages that were never written would all be the same one
    time_load(threads);    // wakes the team and fills its caches
    return 1 / time_load(threads);
}
