#include "support/machine.h"

#include "support/line_reader.h"
#include "support/memory.h"

#include <math.h>
#include <sched.h>
#include <string.h>
#include <time.h>

#ifdef _OPENMP
#include <omp.h>
#endif

static int cores_in_affinity(void)
{
#ifdef _OPENMP
    // OMP_PROC_BIND pins the main thread before main, and only the runtime remembers the whole mask.
    return omp_get_num_procs();
#else
    cpu_set_t masks[8];
    return sched_getaffinity(0, sizeof masks, masks) == 0 ? CPU_COUNT_S(sizeof masks, masks) : 1;
#endif
}

// Reads up to two numbers from a control file. "max", like a missing file, gives zeros.
static void read_control(const char *folder, const char *name, double numbers[2])
{
    char *path = format_text("%s/%s", folder, name);
    problem ignored;
    text_line line;
    line_reader *lines = open_lines(path, &ignored);
    numbers[0] = numbers[1] = 0;
    if (lines && read_line(lines, &line, &ignored) == READ_OK) {
        char *rest;
        numbers[0] = strtod(line.text, &rest);
        numbers[1] = strtod(rest, NULL);
    }
    close_lines(lines);
    free(path);
}

static double quota_in_folder(const char *folder)
{
    double quota[2], period[2];
    read_control(folder, "cpu.max", quota);
    if (quota[0] > 0 && quota[1] > 0)
        return quota[0] / quota[1];
    read_control(folder, "cpu.cfs_quota_us", quota);
    read_control(folder, "cpu.cfs_period_us", period);
    return quota[0] > 0 && period[0] > 0 ? quota[0] / period[0] : INFINITY;
}

// Ancestors limit a group too. Walking up also finds a container's group, which is mounted as the top.
static double quota_of_group(const char *mount, const char *controllers, char *group)
{
    double tightest = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char *folder = format_text("%s/%s%s", mount, controllers, group);
        tightest = fmin(tightest, quota_in_folder(folder));
        free(folder);
    }
    return tightest;
}

double cgroup_quota(const char *membership, const char *mount)
{
    problem ignored;
    text_line line;
    double tightest = INFINITY;
    line_reader *lines = open_lines(membership, &ignored);
    while (lines && read_line(lines, &line, &ignored) == READ_OK) {
        // "0::/group" in v2; "4:cpu,cpuacct:/group" in v1, which mounts each list under its own name.
        char *group = line.text;
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (group && (!*controllers || strstr(controllers, "cpu")))
            tightest = fmin(tightest, quota_of_group(mount, controllers, group));
    }
    close_lines(lines);
    return isfinite(tightest) ? tightest : 0;
}

uint32_t available_cores(void)
{
    double cores = cores_in_affinity();
    double quota = cgroup_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    if (quota > 0)
        cores = fmin(cores, ceil(quota));
    return cores > 1 ? (uint32_t)cores : 1;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
