// The clock on an engine's work.
#pragma once

#include <stdbool.h>

// Start from zeros.
typedef struct stopwatch {
    // Leaves out the time for which the system ran other processes in this thread's place. That is sound
    // only if no other thread works meanwhile. Time that the thread chose to sleep still counts.
    bool discounts_preemption;
    double seconds; // summed over every start and stop

    double wall_at_start, cpu_at_start;
    long sleeps_at_start;
} stopwatch;

void start_stopwatch(stopwatch *watch);
void stop_stopwatch(stopwatch *watch);
