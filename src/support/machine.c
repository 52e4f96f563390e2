#include "support/machine.h"

#include "support/line_reader.h"
#include "support/memory.h"
#include "support/text.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <sched.h>
#include <string.h>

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

static bool lists_cpu(const char *controllers)
{
    char *enclosed = format_text(",%s,", controllers);
    bool found = strstr(enclosed, ",cpu,") != NULL;
    free(enclosed);
    return found;
}

// The mount table writes a space in a path as \040.
static char *unescape(char *path)
{
    char *end = path;
    for (const char *at = path; *at; end++) {
        bool escaped = at[0] == '\\' && strspn(at + 1, "01234567") >= 3;
        *end = (char)(escaped ? (at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0') : *at);
        at += escaped ? 4 : 1;
    }
    *end = '\0';
    return path;
}

// A mount shows the groups from `root` down. Those between it and the process's own limit it too.
static double quota_under_mount(const char *mount_point, const char *root, const char *group)
{
    size_t hidden = strcmp(root, "/") ? strlen(root) : 0;
    if (strncmp(group, root, hidden) != 0 || (group[hidden] != '/' && group[hidden] != '\0') ||
        strncmp(group + hidden, "/..", 3) == 0)
        return INFINITY;
    char *folder = format_text("%s%s", mount_point, group + hidden);
    char *below_mount = folder + strlen(mount_point);
    double tightest = INFINITY;
    for (char *end = folder + strlen(folder); end; end = strrchr(below_mount, '/')) {
        *end = '\0';
        tightest = fmin(tightest, quota_in_folder(folder));
    }
    free(folder);
    return tightest;
}

static double quota_of_group(const char *mount_table, bool is_v2, const char *group)
{
    problem ignored;
    text_line line;
    double tightest = INFINITY;
    line_reader *lines = open_lines(mount_table, &ignored);
    while (lines && read_line(lines, &line, &ignored) == READ_OK) {
        // "ID PARENT DEVICE ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS"; v1's options name its controllers.
        const char *type = strstr(line.text, is_v2 ? " - cgroup2 " : " - cgroup ");
        if (!type || !(is_v2 || lists_cpu(strrchr(type, ' ') + 1)))
            continue;
        char *fields[5];
        char *rest = line.text;
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            fields[i] = strsep(&rest, " ");
        if (rest)
            tightest = fmin(tightest, quota_under_mount(unescape(fields[4]), unescape(fields[3]), group));
    }
    close_lines(lines);
    return tightest;
}

double cgroup_quota(const char *membership, const char *mount_table)
{
    problem ignored;
    text_line line;
    double tightest = INFINITY;
    line_reader *lines = open_lines(membership, &ignored);
    while (lines && read_line(lines, &line, &ignored) == READ_OK) {
        // "0::/group" in v2, and "4:cpu,cpuacct:/group" in v1.
        char *group = line.text;
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (group && (!*controllers || lists_cpu(controllers)))
            tightest = fmin(tightest, quota_of_group(mount_table, !*controllers, group));
    }
    close_lines(lines);
    return isfinite(tightest) ? tightest : 0;
}

uint32_t available_cores(void)
{
    double cores = cores_in_affinity();
    double quota = cgroup_quota("/proc/self/cgroup", "/proc/self/mountinfo");
    if (quota > 0)
        cores = fmin(cores, ceil(quota));
    return cores > 1 ? (uint32_t)cores : 1;
}

double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double seconds_now(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

void sleep_until(double seconds)
{
    const struct timespec until = {(time_t)seconds, (long)(1e9 * (seconds - floor(seconds)))};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
        continue;
}

char *beside_program(const char *path)
{
    char *program = realpath("/proc/self/exe", NULL);
    char *found = format_text("%s/%s", program ? dirname(program) : "/proc/self/exe", path);
    free(program);
    return found;
}
