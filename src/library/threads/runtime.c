#ifndef _GNU_SOURCE
#define _GNU_SOURCE 1 // NOLINT(bugprone-reserved-identifier): for affinity
#endif

#include "threads/runtime.h"

#ifdef _OPENMP

#include <ctype.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

// Reads a size such as "2G" or "512 k". With no unit it is in 2^`shift` bytes. No system has room for the
// largest result, and sums of it do not overflow.
static size_t bytes_in_variable(const char *name, unsigned shift)
{
    static const char units[] = "BKMGTPE";
    const size_t largest = SIZE_MAX / 2;
    const char *text = getenv(name); // NOLINT(concurrency-mt-unsafe): there is no other way to read it
    if (!text)
        return 0;
    char *end;
    unsigned long long number = strtoull(text, &end, 10);
    end += strspn(end, " \t");
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit)
        shift = 10 * (unsigned)(unit - units);
    return number > (unsigned long long)largest >> shift ? largest : (size_t)(number << shift);
}

// Runtimes differ in which setting wins, so the largest is taken.
size_t ovl_helper_stack_bytes(void)
{
    size_t most = 0;
    pthread_attr_t defaults; // which follow `ulimit -s`
    if (pthread_attr_init(&defaults) == 0) {
        pthread_attr_getstacksize(&defaults, &most);
        pthread_attr_destroy(&defaults);
    }
    const size_t set[] = {bytes_in_variable("OMP_STACKSIZE", 10), bytes_in_variable("OMP_STACKSIZE_ALL", 10),
                          bytes_in_variable("GOMP_STACKSIZE", 10), bytes_in_variable("KMP_STACKSIZE", 0)};
    for (size_t i = 0; i < sizeof set / sizeof *set; i++)
        most = set[i] > most ? set[i] : most;
    return most;
}

#ifdef __linux__

// Under OMP_PROC_BIND the runtime itself pins the program's first thread to the first place, and the threads
// that it starts inherit that. Their helpers belong in the other places.
static bool is_first_place(const cpu_set_t *cores)
{
    if (omp_get_proc_bind() == omp_proc_bind_false || omp_get_num_places() < 2 ||
        omp_get_place_num_procs(0) != CPU_COUNT(cores))
        return false;
    int place[CPU_SETSIZE];
    omp_get_place_proc_ids(0, place);
    for (int i = 0; i < CPU_COUNT(cores); i++)
        if (!CPU_ISSET((size_t)place[i], cores))
            return false;
    return true;
}

ovl_cores ovl_own_cores(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || is_first_place(&allowed))
        return (ovl_cores){.count = (uint32_t)omp_get_num_procs()};
    ovl_cores cores = {.count = (uint32_t)CPU_COUNT(&allowed), .listed = true};
    _Static_assert(sizeof cores.bits == sizeof allowed, "ovl_cores holds a cpu_set_t");
    memcpy(cores.bits, &allowed, sizeof allowed);
    return cores;
}

void ovl_keep_to_cores(const ovl_cores *cores)
{
    cpu_set_t allowed;
    memcpy(&allowed, cores->bits, sizeof allowed);
    if (cores->listed)
        sched_setaffinity(0, sizeof allowed, &allowed);
}

#else

ovl_cores ovl_own_cores(void)
{
    return (ovl_cores){.count = (uint32_t)omp_get_num_procs()};
}

void ovl_keep_to_cores(const ovl_cores *cores)
{
    (void)cores;
}

#endif

#endif
