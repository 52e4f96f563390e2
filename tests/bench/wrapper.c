// A build of the library that differs from the one it links to only in its step and its restore.
//
// WRAPPER_SLOWDOWN is the fraction to add to each step's time.
// WRAPPER_SKIPS_STEPS makes the events wrong.
// WRAPPER_TELLS_CORES prints how many its OpenMP runtime has found, or 0 if it has none.
// A restore takes 10 ms longer for each frame that it goes back.
#include <overlap/overlap.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

ovl_status ovl_restore(ovl_world *world, const ovl_snapshot *snapshot)
{
    int64_t frame = ovl_frame(world);
    ovl_status status = ((__typeof__(&ovl_restore))dlsym(RTLD_NEXT, "ovl_restore"))(world, snapshot);
    nanosleep(
        &(struct timespec){.tv_nsec = frame > ovl_frame(world) ? 10000000 * (frame - ovl_frame(world)) : 0},
        NULL);
    return status;
}

ovl_status ovl_step(ovl_world *world)
{
    ovl_status (*step)(ovl_world *) = (ovl_status(*)(ovl_world *))dlsym(RTLD_NEXT, "ovl_step");
    if (getenv("WRAPPER_SKIPS_STEPS"))
        return OVL_OK;
    if (getenv("WRAPPER_TELLS_CORES")) {
        int (*count_cores)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "omp_get_num_procs");
        fprintf(stderr, "%d cores\n", count_cores ? count_cores() : 0);
    }
    const char *slowdown = getenv("WRAPPER_SLOWDOWN");
    double start = seconds_now();
    ovl_status status = step(world);
    double end = start + (seconds_now() - start) * (1 + (slowdown ? strtod(slowdown, NULL) : 0));
    while (seconds_now() < end)
        continue;
    return status;
}
