// The C face of Google Benchmark.
#pragma once

#include "bench/results/results.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct frame_timer frame_timer;

// Runs a frame and sets its wall time. CPU time counts only between resume_timer and pause_timer.
typedef bool frame_function(void *context, frame_timer *timer, double *seconds);

// Calls `frame` exactly `count` times on this thread, unless it fails, and adds the CPU time of every
// thread of the process to `cpu_seconds`.
bool time_frames(int64_t count, frame_function *frame, void *context, double *cpu_seconds);

// A null timer is harmless.
void resume_timer(frame_timer *timer);
void pause_timer(frame_timer *timer);

// Fills in what Google Benchmark reports of a machine.
void describe_processors(machine *host);

#ifdef __cplusplus
}
#endif
