// What this process may use of the machine, and its clock.
#pragma once

#include <stdint.h>

// The cores within CPU affinity and any cgroup quota: at least 1.
uint32_t available_cores(void);

// The tightest cgroup (v1 or v2) CPU quota, in cores, or 0 if there is none. `membership` is a
// file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup.
double cgroup_quota(const char *membership, const char *mount);

// Monotonic, from an arbitrary start.
double seconds_now(void);
