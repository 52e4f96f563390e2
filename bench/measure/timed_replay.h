// A replay whose frames are timed, which makes one repetition of a row.
#pragma once

#include "bench/measure/replay.h"

typedef struct timed_replay {
    replay run;
    int64_t frames, done; // of those to be timed
    int64_t missed_ticks, worst_frame;
    double *frame_ms;
    double build_seconds, cpu_seconds, worst_seconds;
    replay_totals after_build;
    uint64_t allocations_half_way;
    bool ok;
    problem why;
} timed_replay;

// Makes the world and plays frame 0, unless that is the only one of the input's `frames`.
// After a failure, here or later, `ok` is false and timing does nothing.
void start_timed_replay(timed_replay *timed, const recipe *how, int64_t frames);

// Times up to `count` more frames under Google Benchmark, which one thread at a time may do.
void time_next_frames(timed_replay *timed, int64_t count);

// Times the remaining frames without it, and so without their CPU time.
void time_frames_beside(timed_replay *timed);

// Finishes `count` replays that ran at once. Unless one failed, adds them to the row as one repetition,
// and sets its events, kernel and threads used.
bool finish_timed_replays(timed_replay *all, uint32_t count, result_row *row, problem *why);
