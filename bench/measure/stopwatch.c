#include "bench/measure/stopwatch.h"

#include "support/machine.h"

#include <math.h>
#include <sys/resource.h>

static long sleeps_so_far(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

void clear_stopwatch(stopwatch *watch)
{
    watch->seconds = watch->wall_seconds = 0;
}

// The wall clock is read innermost, so the other readings cost an undisturbed frame nothing.
void start_stopwatch(stopwatch *watch)
{
    if (watch->discounts_preemption) {
        watch->sleeps_at_start = sleeps_so_far();
        watch->cpu_at_start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    }
    watch->wall_at_start = seconds_now();
}

void stop_stopwatch(stopwatch *watch)
{
    double seconds = seconds_now() - watch->wall_at_start;
    watch->wall_seconds += seconds;
    if (watch->discounts_preemption) {
        double cpu_seconds = seconds_on(CLOCK_THREAD_CPUTIME_ID) - watch->cpu_at_start;
        if (sleeps_so_far() == watch->sleeps_at_start)
            seconds = fmin(seconds, cpu_seconds);
    }
    watch->seconds += seconds;
}
