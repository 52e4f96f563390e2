// The machine and the process that a benchmark runs in.
#pragma once

#include "bench/results/results.h"

machine describe_machine(void);

// The bytes that the process has allocated, by jemalloc's count. NaN without jemalloc.
double allocated_bytes(void);

// Processor time so far, on the cores that this process may use.
typedef struct load_reading {
    double seconds, busy_seconds, own_seconds;
} load_reading;

load_reading read_load(void);

// The cores that other processes have used since then, on average. NaN if it is too soon to tell.
double other_load_since(load_reading then);

// Waits until the process's other threads sleep, since an engine's idle workers may spin for a while
// and would slow the next one to be timed. False if they are still running after a fifth of a second.
bool await_idle_threads(void);
