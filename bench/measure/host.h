// The machine and the process that a benchmark runs in.
#pragma once

#include "bench/results/results.h"

machine describe_machine(void);

// The bytes that the process has allocated, by jemalloc's count. NaN without jemalloc.
double allocated_bytes(void);

// How many times a second `threads` threads can each do a fixed load that uses no engine.
// It changes from run to run only as the machine does.
double machine_speed(uint32_t threads);
