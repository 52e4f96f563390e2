// A build of the library that differs from the one it links to only in its step.
// WRAPPER_SLOWDOWN is the fraction to add to each step's time; WRAPPER_SKIPS_STEPS makes the events wrong.
#include <overlap/overlap.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <time.h>

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

ovl_status ovl_step(ovl_world *world)
{
    ovl_status (*step)(ovl_world *) = (ovl_status(*)(ovl_world *))dlsym(RTLD_NEXT, "ovl_step");
    if (getenv("WRAPPER_SKIPS_STEPS"))
        return OVL_OK;
    const char *slowdown = getenv("WRAPPER_SLOWDOWN");
    double start = seconds_now();
    ovl_status status = step(world);
    double end = start + (seconds_now() - start) * (1 + (slowdown ? strtod(slowdown, NULL) : 0));
    while (seconds_now() < end)
        continue;
    return status;
}
