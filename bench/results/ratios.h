// Which rows may be set against which, and their ratios. The tables and the report page both ask here.
#pragma once

#include "bench/results/results.h"

// How many times as fast one row is as another, with a 95% interval if both have one.
typedef struct speed {
    double times, low, high;
} speed;

speed speed_over(const result_row *row, const result_row *other);

// The row in which `engine` did the same work on as many threads, or null. The old build has a row for each
// kernel, and then it is the one with the same.
const result_row *find_peer_row(const results *all, const result_row *row, const char *engine);

// The one row that it is most telling to set this one against, or null: its old build's, or else Overlap's
// first for the same work, or else anybody's.
const result_row *find_reference_row(const results *all, const result_row *row);

// What the speed-up from threads of a row of `files[own]` starts from: the oldest timing of the same engine
// and options, on the fewest threads that the row's own file tried. Were each file its own origin, one that
// got slower on one thread would seem to scale better. Sets `*file` to the one that it is in.
const result_row *find_scaling_origin(const results *files, size_t own, const result_row *row, size_t *file);
