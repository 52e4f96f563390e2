#include "bench/measure/host.h"

#include "bench/measure/frame_timer.h"
#include "support/line_reader.h"
#include "support/machine.h"
#include "support/memory.h"
#include "support/text.h"

#include <overlap/overlap.h>

#include <dirent.h>
#include <math.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

// The system counts processor time in hundredths of a second.
#define SHORTEST_LOAD_SECONDS 0.1
#define LONGEST_IDLE_WAIT_SECONDS 0.2
#define IDLE_POLL_SECONDS 0.0002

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
    machine host = {.usable_cpus = available_cores(),
                    .other_load = NAN,
                    .compiler = COMPILER,
                    .build_type = OVERLAP_BUILD_TYPE};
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

// `counts` follows "cpuN" in /proc/stat. Time that a hypervisor stole counts as busy.
static double busy_seconds_in(char *counts)
{
    static const bool is_busy[] = {true, true, true, false, false, true, true, true};
    double ticks = 0;
    for (size_t i = 0; i < COUNT_OF(is_busy); i++)
        ticks += is_busy[i] * strtod(counts, &counts);
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

load_reading read_load(void)
{
    load_reading now = {seconds_now(), 0, seconds_on(CLOCK_PROCESS_CPUTIME_ID)};
    cpu_set_t allowed[8];
    problem ignored;
    line_reader *lines =
        sched_getaffinity(0, sizeof allowed, allowed) == 0 ? open_lines("/proc/stat", &ignored) : NULL;
    for (text_line line; lines && read_line(lines, &line, &ignored) == READ_OK;) {
        char *counts;
        if (strncmp(line.text, "cpu", 3) == 0 && line.text[3] != ' ') {
            size_t cpu = strtoul(line.text + 3, &counts, 10);
            now.busy_seconds += CPU_ISSET_S(cpu, sizeof allowed, allowed) ? busy_seconds_in(counts) : 0;
        }
    }
    close_lines(lines);
    return now;
}

double other_load_since(load_reading then)
{
    load_reading now = read_load();
    double seconds = now.seconds - then.seconds;
    double others = (now.busy_seconds - then.busy_seconds) - (now.own_seconds - then.own_seconds);
    return seconds < SHORTEST_LOAD_SECONDS || now.busy_seconds == 0 ? NAN : fmax(0, others / seconds);
}

static bool is_runnable(const char *thread)
{
    // "ID (NAME) STATE ...", where the name has at most 15 bytes of any kind.
    char status[WORD_ROOM] = "";
    char *path = format_text("/proc/self/task/%s/stat", thread);
    FILE *file = fopen(path, "r");
    free(path);
    if (file) {
        status[fread(status, 1, sizeof status - 1, file)] = '\0';
        fclose(file);
    }
    const char *name_end = strrchr(status, ')');
    return name_end && strncmp(name_end, ") R", 3) == 0;
}

static bool another_thread_runs(void)
{
    int runnable = 0;
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return false;
    for (const struct dirent *entry; (entry = readdir(threads));)
        runnable += entry->d_name[0] != '.' && is_runnable(entry->d_name);
    closedir(threads);
    return runnable > 1;
}

bool await_idle_threads(void)
{
    double deadline = seconds_now() + LONGEST_IDLE_WAIT_SECONDS;
    while (another_thread_runs()) {
        if (seconds_now() > deadline)
            return false;
        sleep_until(seconds_now() + IDLE_POLL_SECONDS);
    }
    return true;
}
