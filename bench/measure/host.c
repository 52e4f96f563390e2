#include "bench/measure/host.h"

#include "bench/measure/frame_timer.h"
#include "bench/workloads/workloads.h"
#include "support/line_reader.h"
#include "support/machine.h"
#include "support/memory.h"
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
    size_t size = sizeof(const char *);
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
    SHARE_WORDS = 1 << 15, // 256 KiB a thread
    WORDS_A_LINE = 8,
    LOAD_ROUNDS = 128
};

// Volatile, so that no compiler can leave the work out.
static void stir_share(volatile uint64_t *words, uint64_t round)
{
    for (uint64_t step = 0; step < SHARE_WORDS / WORDS_A_LINE; step++) {
        uint64_t word = splitmix(round + step * LOAD_ROUNDS) % SHARE_WORDS;
        words[word] = splitmix(words[word] + step);
    }
}

// As in a step, each thread works on what another wrote last, and then waits for the rest. Under a
// hypervisor the cost of that can change severalfold, as it moves virtual cores about.
static double time_load(volatile uint64_t *words, uint32_t threads)
{
    double start = seconds_now();
    for (uint32_t round = 0; round < LOAD_ROUNDS; round++) {
#ifdef _OPENMP
#pragma omp parallel for num_threads((int)threads) schedule(static) if (threads > 1)
#endif
        for (uint32_t thread = 0; thread < threads; thread++)
            stir_share(words + (size_t)((thread + round) % threads) * SHARE_WORDS, round);
    }
    return seconds_now() - start;
}

double machine_speed(uint32_t threads)
{
    uint64_t *words = allocate(threads, SHARE_WORDS * sizeof *words);
    time_load(words, threads); // wakes the team and maps the pages
    double seconds = time_load(words, threads);
    free(words);
    return 1 / seconds;
}
