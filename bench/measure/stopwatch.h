// The clock on an engine's work.
#pragma once

#include <stdbool.h>

// Start from zeros.
typedef struct stopwatch {
    // Leaves out the time for which the system ran something else in this thread's place. Time that the
    // thread chose to sleep still counts.
    bool discounts_preemption;
    double seconds, wall_seconds; // summed over every start and stop; the second leaves nothing out

    double wall_at_start, cpu_at_start;
    long sleeps_at_start;
} stopwatch;

void clear_stopwatch(stopwatch *watch);
void start_stopwatch(stopwatch *watch);
void stop_stopwatch(stopwatch *watch);
