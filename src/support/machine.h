// What this process may use of the machine, and its clock.
#pragma once

#include <stdint.h>
#include <time.h>

// The cores within CPU affinity and any cgroup quota: at least 1.
uint32_t available_cores(void);

// The tightest cgroup (v1 or v2) CPU quota, in cores, or 0 if there is none. `membership` is a
// file like /proc/self/cgroup, and `mount_table` one like /proc/self/mountinfo.
double cgroup_quota(const char *membership, const char *mount_table);

// Monotonic, from an arbitrary start.
double seconds_now(void);

// The reading of another clock, such as CLOCK_THREAD_CPUTIME_ID.
double seconds_on(clockid_t clock);

// `seconds` is as seconds_now gives it.
void sleep_until(double seconds);

// A path from the folder that holds this program, so that a build folder and an installed tree can both
// be moved. The caller frees it.
char *beside_program(const char *path);
